# The two sides of the SGEMM benchmark, which run.py starts.
add_executable(sgemm-worker worker.cpp)
target_compile_definitions(sgemm-worker PRIVATE CUPORT_WORKER)
target_link_libraries(sgemm-worker PRIVATE cuport_blas_tools)
target_link_options(sgemm-worker PRIVATE -static-libstdc++)

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cublas)
  add_executable(sgemm-worker-cuda worker.cpp)
  target_link_libraries(sgemm-worker-cuda PRIVATE CUDA::cublas CUDA::cudart)
endif()
