add_library(cuport_random_objects OBJECT api.cpp pseudo.cpp quasi.cpp)
target_include_directories(cuport_random_objects PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/include)
target_link_libraries(cuport_random_objects PRIVATE Boost::headers)
