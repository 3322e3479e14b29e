# Only its header is needed here: the library is loaded when a program first calls for it.
find_path(CUPORT_CLBLAST_HEADERS clblast_c.h REQUIRED)
include(embed.cmake)

add_library(cuport_blas_objects OBJECT
  ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  api/call.cpp api/copies.cpp api/elementwise.cpp api/gemm.cpp api/handle.cpp api/legacy.cpp
  api/level1.cpp api/level2.cpp api/level3.cpp api/rotations.cpp api/triangular.cpp
  clblast.cpp
  sgemm/kernel_config.cpp sgemm/plan.cpp sgemm/rule_book.cpp sgemm/sgemm.cpp
  sgemm/split.cpp sgemm/tuning_file.cpp)
target_include_directories(cuport_blas_objects PRIVATE
  ${PROJECT_SOURCE_DIR}/runtime_shim/include ${CUPORT_OPENCL_HEADERS} ${CUPORT_CLBLAST_HEADERS})
target_link_libraries(cuport_blas_objects PRIVATE Boost::headers)

# What tools.h declares.
add_library(cuport_blas_tools STATIC
  tools.cpp tune/bare_queue.cpp tune/candidates.cpp tune/search.cpp tune/trial.cpp tune/tune.cpp)
target_include_directories(cuport_blas_tools PRIVATE ${CUPORT_CLBLAST_HEADERS})
target_link_libraries(cuport_blas_tools PUBLIC cudart_static PRIVATE Boost::headers)
