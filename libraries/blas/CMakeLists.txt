# Only its header is needed here: the library is loaded when a program first calls for it.
find_path(CUPORT_CLBLAST_HEADERS clblast_c.h REQUIRED)
include(embed.cmake)

file(GLOB sources CONFIGURE_DEPENDS api/*.cpp clblast.cpp grouped.cpp xt.cpp fp8/*.cpp gemm/*.cpp
     lt/*.cpp sgemm/*.cpp typed/*.cpp wgmma/*.cpp)
add_library(cuport_blas_objects OBJECT ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp ${sources})
target_include_directories(cuport_blas_objects PRIVATE
  ${PROJECT_SOURCE_DIR}/runtime_shim/include ${CUPORT_OPENCL_HEADERS} ${CUPORT_CLBLAST_HEADERS})
target_link_libraries(cuport_blas_objects PRIVATE Boost::headers)

# What tools.h declares.
add_library(cuport_blas_tools STATIC
  tools.cpp tune/bare_queue.cpp tune/candidates.cpp tune/search.cpp tune/trial.cpp tune/tune.cpp)
target_include_directories(cuport_blas_tools PRIVATE ${CUPORT_CLBLAST_HEADERS})
target_link_libraries(cuport_blas_tools PUBLIC cudart_static PRIVATE Boost::headers)
