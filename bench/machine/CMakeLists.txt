add_library(cuport_machine STATIC fleet.cpp sensors.cpp)
target_link_libraries(cuport_machine PUBLIC cuport_support ${CMAKE_DL_LIBS})
target_sources(cuport_machine PRIVATE host.cpp)
set_source_files_properties(host.cpp PROPERTIES
  COMPILE_DEFINITIONS CUPORT_VERSION="${PROJECT_VERSION}")
set_target_properties(cuport_machine PROPERTIES UNITY_BUILD ON)
