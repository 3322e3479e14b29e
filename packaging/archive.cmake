# The archive for machines whose users cannot install packages: `cmake --build build -t archive`.
#
# Its cuport-cc is the usual one, linked with Clang's static libraries, of which the linker takes
# only what is called. The shared ones are twice as large, need a dozen others, and need the very
# glibc that they were built on. llvm-config cannot name the files unless Polly is installed.
cmake_path(GET CUPORT_LLVM_LIBRARY PARENT_PATH llvm_libdir)
file(GLOB clang_archives ${llvm_libdir}/libclang[A-Z]*.a ${llvm_libdir}/libLLVM*.a)
list(FILTER clang_archives EXCLUDE REGEX "(Daemon|Tidy|Fuzz|Exegesis|TableGen)[^/]*$")
list(APPEND clang_archives -l:libz.a -l:libzstd.a)
list(JOIN clang_archives "," clang_archives)

add_executable(cuport-cc-static $<TARGET_OBJECTS:cuport-cc> packaging/static_clang.cpp)
get_target_property(compiler_parts cuport-cc LINK_LIBRARIES)
target_link_libraries(cuport-cc-static PRIVATE
  ${compiler_parts} "$<LINK_GROUP:RESCAN,${clang_archives}>")
target_link_options(cuport-cc-static PRIVATE -static-libstdc++ -s LINKER:--gc-sections
  $<$<CXX_COMPILER_ID:Clang>:-fuse-ld=lld>)
set_target_properties(cuport-cc-static PROPERTIES
  CUPORT_BRINGS_CLANG ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/packaging)

# Every part starts on older systems, and looks in lib/ for the libraries that the archive carries.
# The shared libgcc has conversions of _Float16 only from GCC 12 on, so the static one goes first.
add_library(cuport_older_systems OBJECT packaging/older_systems.c)
get_target_property(parts toolkit MANUALLY_ADDED_DEPENDENCIES)
list(REMOVE_ITEM parts cuport-cc)
foreach(part IN LISTS parts ITEMS cuport-cc-static)
  get_target_property(type ${part} TYPE)
  if(type MATCHES "EXECUTABLE|SHARED|MODULE")
    target_link_libraries(${part} PRIVATE cuport_older_systems -lgcc)
    set(to_lib $<PATH:RELATIVE_PATH,${toolkit}/lib,$<TARGET_FILE_DIR:${part}>>)
    set_property(TARGET ${part} APPEND PROPERTY BUILD_RPATH $ORIGIN/${to_lib})
  endif()
endforeach()
set_target_properties(cuport PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib)

add_custom_target(archive
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/make_archive ${PROJECT_BINARY_DIR}
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} USES_TERMINAL VERBATIM)
add_dependencies(archive toolkit cuport-cc-static)
