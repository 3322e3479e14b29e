# What the original program loads in place of OpenCL: it runs launches on the CPU reference, and
# records them.
add_library(cuport_reference MODULE
  image.cpp isolation.cpp launches.cpp library.cpp memory.cpp opencl.cpp queues.cpp race_finder.cpp
  watch.cpp)
target_sources(cuport_reference PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/base/log_message.cpp)
target_link_libraries(cuport_reference PRIVATE
  cuport_reference_runner cuport_recorder ${CMAKE_DL_LIBS})
target_link_options(cuport_reference PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(cuport_reference PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
