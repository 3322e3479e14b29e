add_library(cuport_compare STATIC
  layout/launch_layout.cpp layout/layout.cpp layout/scalar.cpp
  changes.cpp clock.cpp comparison.cpp contests.cpp judge.cpp
  multiset.cpp order.cpp perturb.cpp races.cpp rounding.cpp sums.cpp verbatim.cpp)
target_link_libraries(cuport_compare PUBLIC cuport_recording_writer)
set_target_properties(cuport_compare PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# Every value that differs passes through it, so it is optimised in any kind of build.
target_compile_options(cuport_compare PRIVATE -O2)
