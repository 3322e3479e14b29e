# Part of cuport-cc. One translation unit, so that LLVM's headers are read once.
add_library(cuport_reference_compiler STATIC
  accesses.cpp arithmetic.cpp compile.cpp entries.cpp function_numbers.cpp generate.cpp image.cpp
  instrument.cpp meetings.cpp ptx.cpp tools.cpp variables.cpp)
set_target_properties(cuport_reference_compiler PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(cuport_reference_compiler PRIVATE cuport_clang_session ${CMAKE_DL_LIBS})
