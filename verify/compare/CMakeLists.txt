add_unity_library(cuport_compare STATIC 0 layout/*.cpp *.cpp)
target_link_libraries(cuport_compare PUBLIC cuport_recording_writer)
# Every value that differs passes through it, so it is optimised in any kind of build.
target_compile_options(cuport_compare PRIVATE -O2)
