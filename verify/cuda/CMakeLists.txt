add_library(cuport_cuda_injection STATIC injection.cpp)
target_link_libraries(cuport_cuda_injection PUBLIC cuport_support ${CMAKE_DL_LIBS})

# For libraries that are injected.
add_library(cuport_cuda_libraries STATIC libraries.cpp)
target_link_libraries(cuport_cuda_libraries PUBLIC ${CMAKE_DL_LIBS})
add_library(cuport_cuda_elf STATIC elf.cpp)

find_package(CUDAToolkit 12.4 QUIET)
if(NOT CUDAToolkit_FOUND)
  return()
endif()
find_path(CUPORT_CUPTI_HEADERS cupti.h
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include)
if(NOT CUPORT_CUPTI_HEADERS)
  return()
endif()
add_library(cuport_cupti_headers INTERFACE)
target_include_directories(cuport_cupti_headers
  SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS} ${CUPORT_CUPTI_HEADERS})

add_library(cuport_cuda_routines OBJECT cublas.cpp cufft.cpp cusolver.cpp cusparse.cpp)
set_target_properties(cuport_cuda_routines PROPERTIES UNITY_BUILD ON)
target_include_directories(cuport_cuda_routines PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/include)
target_link_libraries(cuport_cuda_routines PRIVATE cuport_recording_writer)

add_library(cuport_cuda_recorder MODULE
  callbacks.cpp gates.cpp gpu.cpp kernels.cpp launch.cpp output_tap.cpp resources.cpp
  routines.cpp textures.cpp)
target_link_libraries(cuport_cuda_recorder PRIVATE
  cuport_cuda_elf cuport_cuda_libraries cuport_cuda_routines cuport_cupti_headers cuport_recorder)
# It is loaded ahead of other people's libraries, so it must not choose their libstdc++ for them.
target_link_options(cuport_cuda_recorder PRIVATE -static-libstdc++
  LINKER:-z,defs,-z,nodelete,--version-script,${CMAKE_CURRENT_SOURCE_DIR}/recorder.map)
set_target_properties(cuport_cuda_recorder PROPERTIES UNITY_BUILD ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/cuport)
