add_library(cuport_bench STATIC
  build_ahead.cpp contender.cpp interruption.cpp load.cpp run.cpp backend.cpp worker.cpp)
set_target_properties(cuport_bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(cuport_bench PUBLIC cuport_bench_message cuport_machine cuport_support)
