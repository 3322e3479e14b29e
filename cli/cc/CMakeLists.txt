add_library(cuport_command_line STATIC command_line.cpp flags.cpp project/sources.cpp)
target_link_libraries(cuport_command_line PUBLIC cuport_clang)

add_executable(cuport-cc
  build.cpp
  crash_handler.cpp
  device_link.cpp
  explain.cpp
  host_tools.cpp
  inputs.cpp
  main.cpp
  project/project.cpp
  project/summary.cpp
  reference.cpp
  system.cpp
  toolkit.cpp)
target_compile_definitions(cuport-cc PRIVATE CUPORT_VERSION="${PROJECT_VERSION}")
target_link_libraries(cuport-cc PRIVATE
  cuport_command_line cuport_translator cuport_clang_session cuport_module cuport_support
  cuport_reference_compiler)

# Most of the time of compiling and linting these goes to their headers.
set_target_properties(cuport_command_line cuport-cc PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
