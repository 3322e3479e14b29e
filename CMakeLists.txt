cmake_minimum_required(VERSION 3.25)
project(cuport VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# The build folder has the shape of a toolkit: bin/, lib/, include/ and share/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
include(packaging/layout.cmake)

option(CUPORT_WERROR "Treat compiler warnings as errors" OFF)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CUPORT_WERROR}>:-Werror>)
# Clang 19 blames its users for what libstdc++ 12's stable_sort calls.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
include_directories(${PROJECT_SOURCE_DIR})

option(CUPORT_FUZZ "Build the programs in tests/fuzz for libFuzzer" OFF)
if(CUPORT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(CTest)

# A library of the files that match the patterns, compiled in batches. 0 means all in one.
function(add_unity_library name kind batch_size)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} ${kind} ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${batch_size})
endfunction()
add_subdirectory(support)
add_subdirectory(module)
add_subdirectory(translator)
add_subdirectory(runtime_shim)
add_subdirectory(libraries)
add_subdirectory(reference)
add_subdirectory(verify)
add_subdirectory(bench)
add_subdirectory(cli)
add_subdirectory(packaging/export)

# Everything but the tests. Many parts are only loaded or started at run time, so no link names them.
add_custom_target(toolkit)
get_directory_property(folders SUBDIRECTORIES)
while(folders)
  list(POP_FRONT folders folder)
  get_directory_property(inner DIRECTORY ${folder} SUBDIRECTORIES)
  list(APPEND folders ${inner})
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  if(targets)
    add_dependencies(toolkit ${targets})
  endif()
endwhile()

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

include(packaging/install.cmake)
