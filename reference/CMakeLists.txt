add_subdirectory(compile)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/library ${PROJECT_BINARY_DIR}/share/cuport/reference
     SYMBOLIC)

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
# Static, so that the machine that verifies needs no Boost.
find_library(CUPORT_FIBER_LIBRARY NAMES libboost_context.a boost_context REQUIRED)

# Objects and no archive, since only kernels that are loaded later call some of them.
add_unity_library(cuport_reference_runner OBJECT 0 blas/*.cpp fft/*.cpp run/*.cpp run/ptx/*.cpp)
target_include_directories(cuport_reference_runner PUBLIC
  ${PROJECT_SOURCE_DIR}/runtime_shim/include ${CUPORT_OPENCL_HEADERS})
target_link_libraries(cuport_reference_runner PUBLIC ${CUPORT_FIBER_LIBRARY} Threads::Threads
                      PRIVATE Eigen3::Eigen)
# Every thread of every kernel passes through it, so it is optimised in any kind of build. Sums that
# a compiler has fused would round differently.
target_compile_options(cuport_reference_runner PUBLIC -O2 -ffp-contract=off -fvisibility=hidden)
