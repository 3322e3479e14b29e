add_subdirectory(cc)

find_package(CLI11 REQUIRED)

add_executable(cuport bench.cpp bench_program.cpp compiler.cpp device_check.cpp devices.cpp exec.cpp
  main.cpp report.cpp suite.cpp verify.cpp)
target_compile_definitions(cuport PRIVATE CUPORT_VERSION="${PROJECT_VERSION}")
target_link_libraries(cuport PRIVATE CLI11::CLI11 cuport_bench_program cuport_report cuport_suite cuport_support cuport_verify cuport_blas_tools cudart_static)
# Intel's driver brings a newer libstdc++, and does not load once the system's is in the process.
target_link_options(cuport PRIVATE -static-libstdc++)
set_target_properties(cuport PROPERTIES UNITY_BUILD ON)
