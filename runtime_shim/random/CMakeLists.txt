find_package(Boost REQUIRED)

# It calls only CUDA's public functions, so the one archive serves either runtime.
add_library(curand_static STATIC api.cpp pseudo.cpp quasi.cpp)
target_include_directories(curand_static PUBLIC ${PROJECT_SOURCE_DIR}/runtime_shim/include)
target_link_libraries(curand_static PRIVATE Boost::headers)
set_target_properties(curand_static PROPERTIES
  ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK libcurand_static.a ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcurand.a SYMBOLIC)
file(WRITE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcurand.so
     "GROUP(libcurand_static.a libcudart_static.a -lstdc++ -lm)\n")
