add_subdirectory(frontend)

add_unity_library(cuport_ir STATIC 0 ir/*.cpp)
add_unity_library(cuport_inspect STATIC 0 inspect/*.cpp)
target_link_libraries(cuport_inspect PUBLIC cuport_ir)

# The CPU reference shares the parser, and nothing else.
add_library(cuport_ptx_syntax STATIC ptx/syntax/parse.cpp)
add_unity_library(cuport_ptx STATIC 0 ptx/*.cpp ptx/instructions/*.cpp)
target_link_libraries(cuport_ptx PUBLIC cuport_ptx_syntax cuport_ir)

# One translation unit, so that Clang's headers are read once.
add_unity_library(cuport_lowering STATIC 0 frontend/lower/*.cpp frontend/lower/*/*.cpp)
target_link_libraries(cuport_lowering PRIVATE cuport_clang_session cuport_ptx)

add_unity_library(cuport_host_side STATIC 0 host/*.cpp)
target_link_libraries(cuport_host_side PRIVATE cuport_clang_session cuport_module)

add_unity_library(cuport_lanes STATIC 0 passes/sync/lanes/*.cpp)
target_link_libraries(cuport_lanes PUBLIC cuport_ir)

# A library of its own, so that the stored form can be read without Clang.
add_library(cuport_link_object STATIC link/object.cpp)
target_link_libraries(cuport_link_object PUBLIC cuport_ir cuport_module)

add_unity_library(cuport_translator STATIC 12
  *.cpp emit/*.cpp link/records.cpp link/resolve.cpp passes/*.cpp passes/*/*.cpp
  passes/sync/waves/*.cpp)
target_link_libraries(cuport_translator PUBLIC
  cuport_link_object cuport_lanes cuport_inspect cuport_lowering cuport_ptx cuport_module)
