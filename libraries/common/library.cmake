# add_cuda_library(cusparse SOURCES *.cpp KERNELS kernels/*.cu) makes lib/libcusparse_static.a from
# host code in C++ and kernels in CUDA, and the other names that linkers look for. USES names
# other archives of the toolkit that it calls.
add_library(cuport_library_common OBJECT ${CMAKE_CURRENT_LIST_DIR}/work.cpp)
target_include_directories(cuport_library_common PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/include)

# A module stays good when the translator changes, as a user's object file does. So only a release
# build pays for translating the kernels again after each such change.
string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" Release is_release)
option(CUPORT_RETRANSLATE_LIBRARIES "Translate the libraries' kernels whenever cuport-cc changes"
       ${is_release})

function(add_cuda_library name)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "" "SOURCES;KERNELS;USES")
  file(GLOB kernels CONFIGURE_DEPENDS ${the_KERNELS})
  set(root ${PROJECT_SOURCE_DIR})
  set(inputs ${root}/libraries/common/number.h ${root}/reference/library/abi.h)
  if(CUPORT_RETRANSLATE_LIBRARIES)
    file(GLOB_RECURSE toolkit_files CONFIGURE_DEPENDS ${root}/translator/builtins/*.cl
         ${root}/reference/library/* ${root}/runtime_shim/include/cuport/*)
    list(APPEND inputs cuport-cc ${toolkit_files})
  endif()
  set(objects)
  foreach(source IN LISTS kernels)
    cmake_path(GET source STEM stem)
    cmake_path(GET source PARENT_PATH folder)
    file(GLOB headers CONFIGURE_DEPENDS ${folder}/*.h ${folder}/*.cuh)
    # The toolkit may go to a processor that has no fused multiply-add. What -keep leaves is for
    # `cuport export`.
    add_custom_command(OUTPUT ${stem}.cu.o ${stem}.cl ${stem}.module
      COMMAND cuport-cc --cuport-library ${name} --cuport-reference -Xcompiler -mno-fma -std=c++17
              -I${root} -keep -c ${source} -o ${stem}.cu.o
      DEPENDS ${source} ${headers} ${inputs} VERBATIM COMMENT "Translating ${name}'s ${stem}.cu")
    list(APPEND objects ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cu.o)
  endforeach()

  set(lib ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  add_unity_library(${name}_static STATIC 0 ${the_SOURCES})
  target_sources(${name}_static PRIVATE ${objects} $<TARGET_OBJECTS:cuport_library_common>)
  target_link_libraries(${name}_static PUBLIC cudart_static)
  set_target_properties(${name}_static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${lib})
  file(WRITE ${lib}/lib${name}.so
       "GROUP(lib${name}_static.a ${the_USES} libcudart_static.a -lstdc++ -lm)\n")
  file(CREATE_LINK lib${name}_static.a ${lib}/lib${name}.a SYMBOLIC)
endfunction()
