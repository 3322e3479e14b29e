add_library(cuport_machine STATIC fleet.cpp nvml.cpp sensors.cpp)
target_link_libraries(cuport_machine PUBLIC ${CMAKE_DL_LIBS})
