# An object library, so that the self-contained static shim can hold it too.
add_library(cuport_module_objects OBJECT
  edits.cpp instance_key.cpp module_file.cpp scan.cpp serialize.cpp source.cpp tokens.cpp)
add_library(cuport_module STATIC $<TARGET_OBJECTS:cuport_module_objects> perturb.cpp short_name.cpp)
target_link_libraries(cuport_module PUBLIC cuport_support)
