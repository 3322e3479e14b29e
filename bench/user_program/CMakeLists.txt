add_library(cuport_bench_run_log STATIC run_log.cpp)
add_library(cuport_bench_program STATIC
  check.cpp placement.cpp program.cpp runner.cpp tally.cpp)
target_link_libraries(cuport_bench_program PUBLIC cuport_bench cuport_bench_run_log cuport_verify cudart_static)
set_target_properties(cuport_bench_program PROPERTIES UNITY_BUILD ON)

# These two are loaded into users' programs.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/cuport)
add_library(cuport_clblast_watch MODULE clblast_watch.cpp)
target_include_directories(cuport_clblast_watch PRIVATE ${CUPORT_OPENCL_HEADERS})
target_link_options(cuport_clblast_watch PRIVATE LINKER:--as-needed)
add_dependencies(cuport_bench_program cuport_clblast_watch)

if(TARGET cuport_cupti_headers)
  add_library(cuport_cuda_timer MODULE cuda_timer.cpp)
  target_link_libraries(cuport_cuda_timer PRIVATE
    cuport_cuda_libraries cuport_cuda_routines cuport_cupti_headers cuport_recording_writer)
  # It is preloaded, so it must not choose the program's libstdc++ for it.
  target_link_options(cuport_cuda_timer PRIVATE -static-libstdc++
    LINKER:-z,defs,-z,nodelete,--version-script,${PROJECT_SOURCE_DIR}/verify/cuda/recorder.map)
  add_dependencies(cuport_bench_program cuport_cuda_timer)
endif()
