add_subdirectory(blas)
add_subdirectory(results)
add_subdirectory(input)
add_subdirectory(machine)
