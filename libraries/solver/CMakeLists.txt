find_package(Eigen3 REQUIRED NO_MODULE)
add_cuda_library(cusolver SOURCES *.cpp KERNELS kernels/*.cu
                 USES libcublas_static.a libcusparse_static.a)

# Objects of their own, which a program that calls only the dense routines does not link.
add_unity_library(cuport_sparse_solvers OBJECT 0 sparse/*.cpp)
target_link_libraries(cuport_sparse_solvers PRIVATE cudart_static Eigen3::Eigen)
# Eigen is far too slow without optimisation.
set_source_files_properties(sparse/host.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
target_sources(cusolver_static PRIVATE $<TARGET_OBJECTS:cuport_sparse_solvers>)
target_link_libraries(cusolver_static PUBLIC cusparse_static)
