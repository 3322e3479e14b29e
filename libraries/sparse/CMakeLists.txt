add_cuda_library(cusparse SOURCES *.cpp KERNELS kernels/*.cu)
