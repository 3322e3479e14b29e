add_cuda_library(curand SOURCES *.cpp KERNELS kernels/*.cu)
target_link_libraries(curand_static PRIVATE Boost::headers)
