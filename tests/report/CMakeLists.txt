add_library(mock_nvml MODULE mock_nvml.c)

add_executable(report_test machine_test.cpp matrix_market_test.cpp)
target_link_libraries(report_test PRIVATE cuport_machine cuport_matrix_market GTest::gtest_main)
target_compile_definitions(report_test PRIVATE MOCK_NVML="$<TARGET_FILE:mock_nvml>")
add_dependencies(report_test mock_nvml)
set_target_properties(mock_nvml report_test PROPERTIES UNITY_BUILD ON
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
gtest_discover_tests(report_test TEST_PREFIX report/ DISCOVERY_MODE PRE_TEST)
