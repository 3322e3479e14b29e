add_subdirectory(blas)
add_subdirectory(rand)

# They go into the runtime's archive, so that the one runtime of a process has them all.
target_sources(cudart_static PRIVATE
  $<TARGET_OBJECTS:cuport_blas_objects> $<TARGET_OBJECTS:cuport_random_objects>)
