cmake_minimum_required(VERSION 3.25)
project(steps LANGUAGES C CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(steps STATIC offset.cu scale.cu)
target_include_directories(steps PUBLIC include)
set_target_properties(steps PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_STANDARD 17)

add_executable(program main.cpp sum.c)
target_link_libraries(program PRIVATE steps CUDA::cudart_static)

# CMake takes these for shared libraries, and gives the program no path to them.
add_executable(norm norm.cu)
target_link_libraries(norm PRIVATE CUDA::cublas CUDA::curand CUDA::cudart)
