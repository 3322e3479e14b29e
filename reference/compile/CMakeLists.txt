# Part of cuport-cc. One translation unit, so that LLVM's headers are read once.
add_unity_library(cuport_reference_compiler STATIC 0 *.cpp ptx/*.cpp)
target_link_libraries(cuport_reference_compiler PRIVATE cuport_clang_session cuport_ptx_syntax ${CMAKE_DL_LIBS})
