find_package(nlohmann_json REQUIRED)

add_library(cuport_bench_results STATIC figures.cpp interval.cpp json.cpp results.cpp table.cpp text.cpp
  ../measure/sampling.cpp)
target_link_libraries(cuport_bench_results PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(cuport_bench_results PROPERTIES UNITY_BUILD ON)
