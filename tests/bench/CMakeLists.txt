set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(opencl_side $<LINK_LIBRARY:WHOLE_ARCHIVE,cuport_bench_opencl> cuport_bench_server)

add_executable(bench_test results_test.cpp workloads_test.cpp)
set_target_properties(bench_test PROPERTIES UNITY_BUILD ON)
target_compile_definitions(bench_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
target_link_libraries(bench_test PRIVATE cuport_bench_workloads ${opencl_side} GTest::gtest_main)
add_driver_test(bench/parts $<TARGET_FILE:bench_test>)

add_executable(bench-trial trial_workloads.cpp)
target_link_libraries(bench-trial PRIVATE cuport_bench_main ${opencl_side})

add_executable(mock_gpu mock_gpu.cpp)
target_link_libraries(mock_gpu PRIVATE cuport_bench_message)

find_package(Python3 3.11 REQUIRED)
foreach(suite IN ITEMS Faults TwoSides Workloads)
  string(TOLOWER bench/${suite} name)
  add_driver_test(${name} ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py
                  ${PROJECT_BINARY_DIR}/bin $<TARGET_FILE:bench-trial> $<TARGET_FILE:mock_gpu>
                  $<TARGET_FILE:mock_nvml> ${suite})
endforeach()

if(CUPORT_AMD_VENDORS AND EXISTS ${PROJECT_SOURCE_DIR}/.cache/hip)
  add_driver_test(amd/against_hip ${Python3_EXECUTABLE} -B
                  ${PROJECT_SOURCE_DIR}/bench/amd/compare.py ${PROJECT_BINARY_DIR}
                  --clang ${CUPORT_CLANG} --processors ${CUPORT_AMD_PROCESSORS})
else()
  add_skipped_test(amd/against_hip "no emulated AMD GPU, or no HIP; see scripts/install-amd-compiler")
endif()
set_property(TEST bench/workloads APPEND PROPERTY ENVIRONMENT AMD_VENDORS=${CUPORT_AMD_VENDORS})
