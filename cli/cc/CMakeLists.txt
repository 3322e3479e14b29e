set(command_line architecture.cpp command_line.cpp flags.cpp system.cpp project/sources.cpp)
add_library(cuport_command_line STATIC ${command_line})
target_link_libraries(cuport_command_line PUBLIC cuport_clang cuport_support)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp */*.cpp)
list(REMOVE_ITEM sources ${command_line})
add_executable(cuport-cc ${sources})
target_compile_definitions(cuport-cc PRIVATE CUPORT_VERSION="${PROJECT_VERSION}")
target_link_libraries(cuport-cc PRIVATE
  cuport_command_line cuport_translator cuport_host_side cuport_clang_session cuport_module
  cuport_support cuport_reference_compiler)

# Most of the time of compiling and linting these goes to their headers.
set_target_properties(cuport_command_line cuport-cc PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
