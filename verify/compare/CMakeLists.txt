add_library(cuport_compare STATIC
  judge.cpp launch_layout.cpp layout.cpp multiset.cpp order.cpp perturb.cpp rounding.cpp scalar.cpp)
target_link_libraries(cuport_compare PUBLIC cuport_recording_writer)
set_target_properties(cuport_compare PROPERTIES UNITY_BUILD ON)
# Every value that differs passes through it, so it is optimised in any kind of build.
target_compile_options(cuport_compare PRIVATE -O2)
