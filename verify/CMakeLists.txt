add_subdirectory(names)
add_subdirectory(recording)
add_subdirectory(capture)
add_subdirectory(cuda)
add_subdirectory(cpu)
add_subdirectory(compare)
add_subdirectory(replay)

find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
add_unity_library(cuport_verify STATIC 8 *.cpp)
target_link_libraries(cuport_verify
  PUBLIC cuport_capture cuport_replay
  PRIVATE cuport_cuda_elf nlohmann_json::nlohmann_json Threads::Threads)
