find_package(Boost REQUIRED)

# The table, which verify and bench read too.
add_library(cuport_routines STATIC lt_matmul.cpp routine_table.cpp routines.cpp)
target_include_directories(cuport_routines PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/include)
target_link_libraries(cuport_routines PUBLIC Boost::headers)

add_subdirectory(blas)
add_subdirectory(nvml)
add_subdirectory(rtc)

# They go into the runtime's archive, so that the one runtime of a process has them all.
target_sources(cudart_static PRIVATE
  $<TARGET_OBJECTS:cuport_routines> $<TARGET_OBJECTS:cuport_blas_objects>)

# The others have archives of their own, and use the runtime through its C calls.
include(common/library.cmake)
add_subdirectory(fft)
add_subdirectory(rand)
add_subdirectory(solver)
add_subdirectory(sparse)
