# The worker for native CUDA, where NVIDIA's own toolkit is found.
set(CUPORT_BENCH_ARCHITECTURES "75;80;86;89;90" CACHE STRING
    "The cards that nvcc builds the benchmark for, with PTX for newer ones. Empty for no CUDA side.")

find_package(CUDAToolkit QUIET)
if(NOT CUPORT_BENCH_ARCHITECTURES OR NOT TARGET CUDA::cudart_static OR
   NOT CUDAToolkit_NVCC_EXECUTABLE)
  return()
endif()

# cuport-cc may stand on the PATH as nvcc, and a real one may refuse this machine's g++.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/probe.cu "#ifdef __CUPORT__\n#error\n#endif\n")
execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -E ${CMAKE_CURRENT_BINARY_DIR}/probe.cu
                RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known_codes
                ERROR_QUIET)
set(nvcc_flags ${kernel_flags})
foreach(architecture IN LISTS CUPORT_BENCH_ARCHITECTURES)
  if(known_codes MATCHES "sm_${architecture}\n")
    list(APPEND nvcc_flags
         -gencode=arch=compute_${architecture},code=sm_${architecture}
         -gencode=arch=compute_${architecture},code=compute_${architecture})
  endif()
endforeach()
if(refused OR NOT nvcc_flags MATCHES "gencode")
  message(STATUS "${CUDAToolkit_NVCC_EXECUTABLE} cannot build the CUDA side of `cuport bench`")
  return()
endif()

compile_kernels(cuda_kernels SOURCES ${kernel_sources} FLAGS ${nvcc_flags}
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} COMPILER "nvcc ${CUDAToolkit_VERSION}")
add_worker(bench-cuda device_engine.cpp cuda_side.cpp ${cuda_kernels})
target_compile_definitions(bench-cuda PRIVATE CUPORT_CUDA_LIBRARIES="${CUDAToolkit_LIBRARY_DIR}")
target_link_libraries(bench-cuda PRIVATE cuport_bench_server CUDA::cudart_static)
