# Only its header is needed here: the library is loaded when a program first calls for it.
find_path(CUPORT_CLBLAST_HEADERS clblast_c.h REQUIRED)
include(embed.cmake)

add_library(cuport_blas_objects OBJECT
  ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
  api/call.cpp api/copies.cpp api/elementwise.cpp api/gemm.cpp api/handle.cpp api/legacy.cpp
  api/level1.cpp api/level2.cpp api/level3.cpp api/rotations.cpp api/triangular.cpp
  clblast.cpp
  sgemm/kernel_config.cpp sgemm/plan.cpp sgemm/rule.cpp sgemm/sgemm.cpp sgemm/split.cpp
  sgemm/tuning_file.cpp)
target_include_directories(cuport_blas_objects PRIVATE
  ${PROJECT_SOURCE_DIR}/runtime_shim/include ${CUPORT_OPENCL_HEADERS} ${CUPORT_CLBLAST_HEADERS})

add_library(cublas_static STATIC $<TARGET_OBJECTS:cuport_blas_objects>)
target_link_libraries(cublas_static PUBLIC cudart_static)
set_target_properties(cublas_static PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

add_library(cublas SHARED $<TARGET_OBJECTS:cuport_blas_objects>)
target_link_libraries(cublas PUBLIC cudart)
target_link_options(cublas PRIVATE LINKER:-z,nodelete)
set_target_properties(cublas PROPERTIES
  OUTPUT_NAME cuport_cublas SOVERSION 0 BUILD_RPATH_USE_ORIGIN ON)

# Builds put -lcublas beside either runtime, in either order. The shared library would bring the
# shared runtime, which knows nothing of the static one's memory, so the name leads to the archives.
file(WRITE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcublas.so
     "GROUP(libcublas_static.a libcudart_static.a)\n")

add_library(cuport_sgemm_tune STATIC
  tune/bare_queue.cpp tune/candidates.cpp tune/search.cpp tune/trial.cpp)
target_link_libraries(cuport_sgemm_tune PUBLIC cublas_static)
