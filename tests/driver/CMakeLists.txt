find_package(OpenCL REQUIRED)

# Plain OpenCL hosts, which share no code with the shim.
add_executable(build_opencl build_opencl.cpp)
target_link_libraries(build_opencl PRIVATE OpenCL::OpenCL)
add_executable(opencl_host_test opencl_host_test.cpp)
target_link_libraries(opencl_host_test PRIVATE OpenCL::OpenCL)
add_executable(command_line_test command_line_test.cpp)
target_link_libraries(command_line_test PRIVATE cuport_command_line GTest::gtest_main GTest::gmock)
set_target_properties(build_opencl opencl_host_test command_line_test PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
gtest_discover_tests(command_line_test TEST_PREFIX driver/ DISCOVERY_MODE PRE_TEST)

function(add_driver_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT
    "BIN=${PROJECT_BINARY_DIR}/bin;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache")
endfunction()

add_driver_test(ladder/plain_opencl_host $<TARGET_FILE:opencl_host_test>
                ${PROJECT_SOURCE_DIR}/kernels_opencl)

# One program for each difference between nvcc's dialect and Clang's.
file(GLOB dialect_sources CONFIGURE_DEPENDS dialect/*.cu)
foreach(source IN LISTS dialect_sources)
  get_filename_component(name ${source} NAME_WE)
  add_driver_test(dialect/${name} ${PROJECT_SOURCE_DIR}/tests/case.sh build,run,reference ${source}
                  ${CMAKE_CURRENT_BINARY_DIR}/dialect/${name})
endforeach()

# Each function test_NAME in these scripts is a test.
foreach(suite IN ITEMS compiler cuport devices export input install linking project ladder)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.sh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} definitions REGEX "^test_[a-z0-9_]+\\(\\) {$")
  foreach(definition IN LISTS definitions)
    string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name ${definition})
    add_driver_test(${suite}/${name} ${script} ${name})
  endforeach()
endforeach()
