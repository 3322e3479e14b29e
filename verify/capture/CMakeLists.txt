# For the original's process.
add_library(cuport_recorder STATIC
  private_copy.cpp process_recorder.cpp reach.cpp recorder.cpp sampler.cpp settings.cpp snapshots.cpp)
target_link_libraries(cuport_recorder PUBLIC cuport_names cuport_recording_writer cuport_support)
set_target_properties(cuport_recorder PROPERTIES UNITY_BUILD ON)
# Every word of the program's memory is looked at, so this is optimised in any kind of build.
set_source_files_properties(reach.cpp PROPERTIES COMPILE_OPTIONS -O2)

# For the process that starts it and reads what it records.
add_library(cuport_capture STATIC original_run.cpp watchdog.cpp)
target_link_libraries(cuport_capture PUBLIC cuport_cuda_injection cuport_recorder cuport_recording)
