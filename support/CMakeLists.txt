# An object library, so that the self-contained static shim can hold it too.
add_library(cuport_support_objects OBJECT descriptor.cpp draft.cpp progress.cpp
  sensors/find_sensors.cpp sensors/nvml.cpp)
add_library(cuport_support STATIC $<TARGET_OBJECTS:cuport_support_objects>
  channel.cpp on_signal.cpp orphans.cpp output_file.cpp process.cpp
  temporary_folder.cpp)
set_target_properties(cuport_support PROPERTIES UNITY_BUILD ON)
