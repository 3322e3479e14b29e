add_executable(suite_test file_test.cpp)
target_compile_options(suite_test PRIVATE -O0)
target_compile_definitions(suite_test PRIVATE SAMPLES="${PROJECT_SOURCE_DIR}/tests/bench/samples")
target_link_libraries(suite_test PRIVATE cuport_suite_file GTest::gtest_main)
set_target_properties(suite_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_driver_test(suite/file $<TARGET_FILE:suite_test>)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
foreach(class IN ITEMS Example Builds Runs)
  string(TOLOWER suite/${class} name)
  add_driver_test(${name} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py
                  ${PROJECT_BINARY_DIR}/bin ${class})
endforeach()
