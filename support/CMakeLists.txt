add_library(cuport_support STATIC
  descriptor.cpp on_signal.cpp orphans.cpp output_file.cpp process.cpp
  progress.cpp temporary_folder.cpp)
set_target_properties(cuport_support PROPERTIES UNITY_BUILD ON)
