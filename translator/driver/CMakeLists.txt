# Clang's own CMake package insists on every tool that LLVM ships, so ask llvm-config instead.
find_program(CUPORT_LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
foreach(folder IN ITEMS includedir libdir bindir)
  execute_process(COMMAND ${CUPORT_LLVM_CONFIG} --${folder} OUTPUT_VARIABLE llvm_${folder}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
find_library(CUPORT_CLANG_LIBRARY clang-cpp PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
find_library(CUPORT_LLVM_LIBRARY LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
# Never run by cuport-cc: Clang's libraries find their headers from this path.
find_program(CUPORT_CLANG clang PATHS ${llvm_bindir} NO_DEFAULT_PATH REQUIRED)

add_library(cuport_clang INTERFACE)
target_include_directories(cuport_clang SYSTEM INTERFACE ${llvm_includedir})
target_link_libraries(cuport_clang INTERFACE ${CUPORT_CLANG_LIBRARY} ${CUPORT_LLVM_LIBRARY})
# GCC reports false alarms in Clang's headers once it has inlined them into our code.
target_compile_options(cuport_clang INTERFACE
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull -Wno-maybe-uninitialized>)

add_library(cuport_clang_session STATIC
  ../frontend/clang_flags.cpp
  ../frontend/clang_invocation.cpp
  ../frontend/clang_session.cpp
  ../frontend/compile_host.cpp
  ../frontend/dialect_context.cpp
  ../frontend/dialect_declarations.cpp
  ../frontend/dialect_editor.cpp
  ../frontend/dialect_errors.cpp
  ../frontend/dialect_files.cpp
  ../frontend/dialect_host.cpp
  ../frontend/dialect_repairs.cpp
  ../frontend/dialect_text.cpp
  ../frontend/limits.cpp
  ../frontend/parse_device.cpp)
target_compile_definitions(cuport_clang_session PRIVATE CUPORT_CLANG_PATH="${CUPORT_CLANG}")
target_link_libraries(cuport_clang_session PUBLIC cuport_clang)

add_library(cuport_command_line STATIC command_line.cpp flags.cpp project_sources.cpp)
target_link_libraries(cuport_command_line PUBLIC cuport_clang)

add_executable(cuport-cc
  build.cpp
  device_link.cpp
  explain.cpp
  host_tools.cpp
  inputs.cpp
  last_words.cpp
  main.cpp
  project.cpp
  project_summary.cpp
  reference.cpp
  system.cpp
  toolkit.cpp)
target_compile_definitions(cuport-cc PRIVATE CUPORT_VERSION="${PROJECT_VERSION}")
target_link_libraries(cuport-cc PRIVATE
  cuport_command_line cuport_translator cuport_clang_session cuport_module cuport_support
  cuport_reference_compiler)

# Most of the time of compiling and linting these goes to their headers.
set_target_properties(cuport_clang_session cuport_command_line cuport-cc PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
