find_package(OpenCL REQUIRED)
find_package(Boost REQUIRED COMPONENTS context)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(property_generate property/generate.cpp property/expressions.cpp)
add_library(property_emulator STATIC property/emulator.cpp)
add_library(property_check STATIC property/check.cpp)

add_executable(property_opencl_device property/opencl_device.cpp)
target_link_libraries(property_opencl_device PRIVATE property_check OpenCL::OpenCL)
# Intel's runtime brings a newer C++ library than the system's.
target_link_options(property_opencl_device PRIVATE -static-libstdc++ -static-libgcc)

add_executable(property_strict_device property/strict_device.cpp)
target_link_libraries(property_strict_device PRIVATE property_check Boost::context ${CMAKE_DL_LIBS})
# It tells barriers apart by the chain of frames, and gives the kernels their built-ins.
target_compile_options(property_strict_device PRIVATE -fno-omit-frame-pointer -fno-optimize-sibling-calls)
set_target_properties(property_strict_device PROPERTIES ENABLE_EXPORTS ON)
