# Builds the runtime of an exported project, with the libraries that CUPORT_LIBRARIES names, and
# defines cuport_add_source.
set(CUPORT_RUNTIME "" CACHE FILEPATH "The libcuport.runtime.a of another build, to save compiling it")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
find_package(Threads REQUIRED)
find_path(CUPORT_OPENCL_HEADERS CL/cl.h REQUIRED)

add_library(cuport.settings INTERFACE)
target_compile_features(cuport.settings INTERFACE cxx_std_20)
target_include_directories(cuport.settings INTERFACE
  ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/runtime_shim/include)
target_include_directories(cuport.settings SYSTEM INTERFACE
  ${CMAKE_CURRENT_LIST_DIR}/third_party ${CUPORT_OPENCL_HEADERS})
function(cuport_use_settings target)
  target_link_libraries(${target} PRIVATE cuport.settings)
  set_property(TARGET ${target} PROPERTY COMPILE_OPTIONS $<$<CONFIG:>:-O2>)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)
if(CUPORT_RUNTIME)
  add_library(cuport.runtime STATIC IMPORTED)
  set_target_properties(cuport.runtime PROPERTIES IMPORTED_LOCATION ${CUPORT_RUNTIME})
else()
  # Entry points that take a stream are compiled once for each meaning of a null one.
  add_library(cuport.per_thread OBJECT ${cuport_per_thread_sources})
  target_compile_definitions(cuport.per_thread PRIVATE CUDA_API_PER_THREAD_DEFAULT_STREAM)
  add_library(cuport.runtime STATIC ${cuport_core_sources} $<TARGET_OBJECTS:cuport.per_thread>)
  cuport_use_settings(cuport.runtime)
  cuport_use_settings(cuport.per_thread)
endif()
# An archive passes on even its private requirements, and the program has a standard of its own.
set_property(TARGET cuport.runtime PROPERTY INTERFACE_LINK_LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})

add_executable(cuport.embed_kernels ${CMAKE_CURRENT_LIST_DIR}/embed_kernels.cpp)
target_link_libraries(cuport.embed_kernels PRIVATE cuport.settings cuport.runtime)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/modules")

# Makes `output` from FOLDER/kernels/NAME.cl and what FOLDER/translated has for it.
function(cuport_embed_kernels folder name output)
  set(translated "${folder}/translated/${name}")
  set(inputs "${translated}.module" "${translated}.cl" "${folder}/kernels/${name}.cl")
  add_custom_command(OUTPUT "${output}" COMMAND cuport.embed_kernels ${inputs} "${output}"
                     DEPENDS cuport.embed_kernels ${inputs} VERBATIM)
endfunction()

if(CUPORT_LIBRARIES)
  enable_language(ASM)
  add_library(cuport.libraries STATIC)
  cuport_use_settings(cuport.libraries)
  target_link_libraries(cuport.libraries PRIVATE cuport.runtime)
  set_property(TARGET cuport.libraries PROPERTY INTERFACE_LINK_LIBRARIES cuport.runtime)
else()
  add_library(cuport.libraries INTERFACE)
  target_link_libraries(cuport.libraries INTERFACE cuport.runtime)
endif()
foreach(library IN LISTS CUPORT_LIBRARIES)
  set(folder ${CMAKE_CURRENT_LIST_DIR}/libraries/${library})
  target_sources(cuport.libraries PRIVATE ${cuport_${library}_sources})
  target_include_directories(cuport.libraries SYSTEM PRIVATE ${folder}/third_party)
  foreach(name IN LISTS cuport_${library}_kernels)
    set(assembly "${PROJECT_BINARY_DIR}/modules/${library}.${name}.s")
    cuport_embed_kernels("${folder}" ${name} "${assembly}")
    target_sources(cuport.libraries PRIVATE "${assembly}")
  endforeach()
endforeach()
# VkFFT only prints text, and optimising it would take minutes.
set_property(SOURCE ${CMAKE_CURRENT_LIST_DIR}/libraries/fft/generator.cpp PROPERTY COMPILE_OPTIONS -O0)

# cuport_add_source(TARGET FILE LANGUAGE C|CXX [KERNELS NAME] FLAGS ...) compiles one source, with
# the kernels of kernels/NAME.cl.
function(cuport_add_source target file)
  cmake_parse_arguments(PARSE_ARGV 2 own "" "LANGUAGE;KERNELS" FLAGS)
  add_library(${target} OBJECT "${file}")
  set_source_files_properties("${file}" PROPERTIES LANGUAGE ${own_LANGUAGE})
  target_include_directories(${target} SYSTEM PRIVATE include)
  # As one group, or CMake would drop the second of two equal words.
  set(group "SHELL:")
  foreach(flag IN LISTS own_FLAGS)
    string(REGEX REPLACE "([\\\\\"' ])" "\\\\\\1" flag "${flag}")
    string(APPEND group " ${flag}")
  endforeach()
  target_compile_options(${target} PRIVATE "${group}")
  if(NOT DEFINED own_KERNELS)
    return()
  endif()

  set(module "${PROJECT_BINARY_DIR}/modules/${target}.inc")
  cuport_embed_kernels("${PROJECT_SOURCE_DIR}" "${own_KERNELS}" "${module}")
  target_sources(${target} PRIVATE "${module}")
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/modules")
  target_compile_definitions(${target} PRIVATE "CUPORT_MODULE=\"${target}.inc\"")
  set_property(SOURCE "${file}" APPEND PROPERTY OBJECT_DEPENDS "${module}")
endfunction()
