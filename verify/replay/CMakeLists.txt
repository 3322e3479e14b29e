add_library(cuport_replay_protocol INTERFACE)
target_link_libraries(cuport_replay_protocol INTERFACE cuport_recording_writer cuport_support)

add_unity_library(cuport_replay STATIC 8 *.cpp)
target_include_directories(cuport_replay PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/include)
target_link_libraries(cuport_replay PUBLIC cuport_compare cuport_module cuport_names cuport_replay_protocol)

add_executable(cuport_replay_worker worker/routines.cpp worker/main.cpp worker/memory.cpp
  worker/sparse.cpp worker/texture.cpp)
target_link_libraries(cuport_replay_worker PRIVATE cuport_replay_protocol cufft_static cusolver_static
  cusparse_static cublas_static)
# Intel's driver brings a newer libstdc++, and does not load once the system's is in the process.
target_link_options(cuport_replay_worker PRIVATE -static-libstdc++)
set_target_properties(cuport_replay_worker PROPERTIES UNITY_BUILD ON
  OUTPUT_NAME replay RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/cuport)
add_dependencies(cuport_replay cuport_replay_worker)
