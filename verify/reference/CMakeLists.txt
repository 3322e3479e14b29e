add_subdirectory(compile)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/library ${PROJECT_BINARY_DIR}/share/cuport/reference
     SYMBOLIC)

find_package(Threads REQUIRED)
# Static, so that the machine that verifies needs no Boost.
find_library(CUPORT_FIBER_LIBRARY NAMES libboost_context.a boost_context REQUIRED)

# What the original program loads in place of OpenCL.
add_library(cuport_reference MODULE
  blas/matrices.cpp blas/operands.cpp blas/vectors.cpp
  host/image.cpp host/launches.cpp host/library.cpp host/memory.cpp host/opencl.cpp host/queues.cpp
  host/watch.cpp
  run/block.cpp run/escape.cpp run/isolation.cpp run/launch.cpp run/numbers.cpp
  run/race_finder.cpp run/services.cpp run/textures.cpp run/workspace.cpp)
target_sources(cuport_reference PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/log/message.cpp)
target_include_directories(cuport_reference PRIVATE
  ${PROJECT_SOURCE_DIR}/runtime_shim/include ${CUPORT_OPENCL_HEADERS})
target_link_libraries(cuport_reference PRIVATE
  cuport_recorder ${CUPORT_FIBER_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
# Every thread of every kernel passes through it, so it is optimised in any kind of build. Sums that
# a compiler has fused would round differently.
target_compile_options(cuport_reference PRIVATE -O2 -ffp-contract=off -fvisibility=hidden)
target_link_options(cuport_reference PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
set_target_properties(cuport_reference PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
