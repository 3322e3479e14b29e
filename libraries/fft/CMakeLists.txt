find_path(CUPORT_VKFFT_HEADERS vkFFT.h REQUIRED)
add_cuda_library(cufft SOURCES *.cpp KERNELS kernels/*.cu)
target_include_directories(cufft_static SYSTEM PRIVATE ${CUPORT_VKFFT_HEADERS})
# VkFFT only prints text, and optimising its 30,000 lines would take minutes.
set_source_files_properties(generator.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
