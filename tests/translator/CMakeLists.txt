find_package(OpenCL REQUIRED)

add_executable(property_generate property/generate.cpp property/expressions.cpp)
add_library(property_emulator STATIC property/emulator.cpp)
add_executable(property_compare property/compare.cpp)
target_link_libraries(property_compare PRIVATE OpenCL::OpenCL)
# Intel's runtime brings a newer C++ library than the system's.
target_link_options(property_compare PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(property_generate property_compare PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
