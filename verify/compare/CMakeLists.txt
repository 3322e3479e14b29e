add_library(cuport_compare STATIC
  changes.cpp clock.cpp comparison.cpp contests.cpp judge.cpp launch_layout.cpp layout.cpp
  multiset.cpp order.cpp perturb.cpp races.cpp rounding.cpp scalar.cpp sums.cpp verbatim.cpp)
target_link_libraries(cuport_compare PUBLIC cuport_recording_writer)
set_target_properties(cuport_compare PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Every value that differs passes through it, so it is optimised in any kind of build.
target_compile_options(cuport_compare PRIVATE -O2)
