add_cuda_library(cusolver SOURCES *.cpp KERNELS kernels/*.cu USES libcublas_static.a)
