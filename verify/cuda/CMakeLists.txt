add_library(cuport_cuda_injection STATIC injection.cpp)
target_link_libraries(cuport_cuda_injection PUBLIC cuport_support ${CMAKE_DL_LIBS})
