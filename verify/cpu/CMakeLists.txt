# What the original program loads in place of OpenCL: it runs launches on the CPU reference, and
# records them.
add_unity_library(cuport_reference MODULE 0 *.cpp)
target_sources(cuport_reference PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/base/log_message.cpp)
target_link_libraries(cuport_reference PRIVATE
  cuport_reference_runner cuport_recorder ${CMAKE_DL_LIBS})
target_link_options(cuport_reference PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
