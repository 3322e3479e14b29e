find_package(Boost REQUIRED)
# Static, so that replaying needs nothing more on the other machine.
find_library(CUPORT_ZSTD_LIBRARY NAMES libzstd.a zstd REQUIRED)

# Writing goes on inside other people's programs, and needs no library.
add_library(cuport_recording_writer STATIC sent_chunks.cpp contents.cpp writer.cpp)
target_link_libraries(cuport_recording_writer PUBLIC Boost::headers cuport_routines)

add_library(cuport_recording STATIC file.cpp reader.cpp)
target_link_libraries(cuport_recording
  PUBLIC cuport_recording_writer cuport_support PRIVATE ${CUPORT_ZSTD_LIBRARY})

set_target_properties(cuport_recording_writer cuport_recording PROPERTIES UNITY_BUILD ON)
# Every byte of the program's memory is hashed, so this is optimised in any kind of build.
set_source_files_properties(contents.cpp PROPERTIES COMPILE_OPTIONS -O2)
