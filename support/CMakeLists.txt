# The recorder, which lives in other people's programs, takes this file alone.
add_library(cuport_descriptor_objects OBJECT descriptor.cpp)
add_library(cuport_support STATIC $<TARGET_OBJECTS:cuport_descriptor_objects>
  on_signal.cpp output_file.cpp process.cpp progress.cpp temporary_folder.cpp)
