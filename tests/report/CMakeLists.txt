# Optimising these would take far longer than running them.
add_compile_options(-O0)

add_library(mock_nvml MODULE mock_nvml.c)

add_executable(report_test machine_test.cpp matrix_market_test.cpp)
target_link_libraries(report_test PRIVATE cuport_machine cuport_matrix_market GTest::gtest_main)
target_compile_definitions(report_test PRIVATE MOCK_NVML="$<TARGET_FILE:mock_nvml>")
add_dependencies(report_test mock_nvml)
set_target_properties(mock_nvml report_test PROPERTIES UNITY_BUILD ON
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
gtest_discover_tests(report_test TEST_PREFIX report/ DISCOVERY_MODE PRE_TEST)

if(TARGET cuport_cuda_timer)
  add_library(mock_activity SHARED mock_activity.cpp)
  target_link_libraries(mock_activity PRIVATE cuport_cupti_headers ${CMAKE_DL_LIBS})
  set_target_properties(mock_activity PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
  add_executable(mock_original mock_original.c)
  target_link_libraries(mock_original PRIVATE mock_activity)
  set_target_properties(mock_activity mock_original PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mocks
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mocks)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
# One test for each class that is named after the script.
function(add_script_tests script)
  foreach(class IN LISTS ARGN)
    string(TOLOWER report/${class} name)
    add_driver_test(${name} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
                    ${PROJECT_BINARY_DIR}/bin ${class})
  endforeach()
endfunction()
add_script_tests(page_test.py Command Page)
add_script_tests(verdict_test.py Verdict Merging)
add_script_tests(program_test.py Program Fleet)
