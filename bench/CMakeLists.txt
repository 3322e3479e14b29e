add_subdirectory(blas)
