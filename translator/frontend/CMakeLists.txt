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
# The archive's cuport-cc brings the static libraries instead.
set(wants_shared $<NOT:$<BOOL:$<TARGET_PROPERTY:CUPORT_BRINGS_CLANG>>>)
target_link_libraries(cuport_clang INTERFACE
  $<${wants_shared}:${CUPORT_CLANG_LIBRARY}> $<${wants_shared}:${CUPORT_LLVM_LIBRARY}>)
# GCC reports false alarms in Clang's headers once it has inlined them into our code.
target_compile_options(cuport_clang INTERFACE
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull -Wno-maybe-uninitialized>)

# One translation unit, so that Clang's headers are read once.
add_unity_library(cuport_clang_session STATIC 0 *.cpp)
target_compile_definitions(cuport_clang_session PRIVATE CUPORT_CLANG_PATH="${CUPORT_CLANG}")
target_link_libraries(cuport_clang_session PUBLIC cuport_clang)
