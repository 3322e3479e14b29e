find_library(CUPORT_OPENBLAS openblas REQUIRED)

add_executable(cublas_test
  complex_test.cpp fp8_test.cpp handle_test.cpp large_test.cpp matrices_test.cpp routines_test.cpp
  solvers_test.cpp types_test.cpp vectors_test.cpp)
target_link_libraries(cublas_test PRIVATE
  cublas_static cuport_routines ${CUPORT_OPENBLAS} GTest::gtest_main)

add_executable(sgemm_test sgemm_test.cpp tuning_test.cpp typed_test.cpp)
target_compile_definitions(sgemm_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
target_link_libraries(sgemm_test PRIVATE
  cuport_blas_tools cuport_support ${CUPORT_OPENBLAS} GTest::gtest_main)

add_executable(cublas_legacy_test legacy.c)
target_link_libraries(cublas_legacy_test PRIVATE cublas)

add_executable(sgemm_program ${PROJECT_SOURCE_DIR}/bench/microbenchmarks/sgemm.cpp)
target_link_libraries(sgemm_program PRIVATE cublas_static)
# Intel's driver brings a newer libstdc++, and does not load once the system's is in the process.
foreach(program IN ITEMS cublas_test sgemm_test sgemm_program)
  target_link_options(${program} PRIVATE -static-libstdc++)
endforeach()

# A process for each group and not for each test, since most of their time goes to building kernels.
add_test(NAME blas/handles COMMAND cublas_test --gtest_filter=Handle.*:Guards.*:Table.*)
add_test(NAME blas/full_memory COMMAND cublas_test --gtest_filter=FullMemory*)
add_test(NAME blas/float COMMAND cublas_test --gtest_filter=Level?/0.*)
add_test(NAME blas/addresses COMMAND ${CMAKE_COMMAND} -E env CUPORT_MEMORY=addresses
         $<TARGET_FILE:cublas_test> --gtest_filter=Level1/0.*:Stream.Is*)
add_test(NAME blas/double COMMAND cublas_test --gtest_filter=Level?/1.*)
add_test(NAME blas/complex COMMAND cublas_test --gtest_filter=Complex/*)
add_test(NAME blas/solvers COMMAND cublas_test --gtest_filter=Solvers/*)
add_test(NAME blas/types COMMAND cublas_test --gtest_filter=Types.*:Lt.*:Fp8.*)
add_test(NAME blas/large COMMAND cublas_test --gtest_filter=Large.*:Stream.*)
add_test(NAME blas/turing
         COMMAND cublas_test --gtest_filter=Turing.*:Level3/1.*General*:Level3/1.*Batches*)
add_test(NAME blas/legacy COMMAND cublas_legacy_test)
set(typed --gtest_filter=Typed.*:Wgmma*:SelfCheck.*:Tuner.*)
add_test(NAME blas/sgemm COMMAND sgemm_test --gtest_filter=-Typed.*:Wgmma*:SelfCheck.*:Tuner.*)
add_test(NAME blas/typed COMMAND sgemm_test ${typed})
if(CUPORT_INTEL_VENDORS)
  add_test(NAME blas/typed/intel COMMAND ${CMAKE_COMMAND} -E env
           OCL_ICD_VENDORS=${CUPORT_INTEL_VENDORS} $<TARGET_FILE:sgemm_test> --gtest_filter=Typed.Agrees*)
  add_test(NAME blas/routines/intel COMMAND ${CMAKE_COMMAND} -E env
           OCL_ICD_VENDORS=${CUPORT_INTEL_VENDORS} $<TARGET_FILE:cublas_test> --gtest_filter=Complex/0.*:Solvers/1.*)
endif()
if(CUPORT_AMD_VENDORS)
  foreach(processor IN LISTS CUPORT_AMD_PROCESSORS)
    add_test(NAME blas/typed/${processor} COMMAND ${CMAKE_COMMAND} -E env GFX_ARCH=${processor}
             OCL_ICD_VENDORS=${CUPORT_AMD_VENDORS} $<TARGET_FILE:sgemm_test> ${typed})
  endforeach()
endif()
add_test(NAME blas/tune COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tune_command.sh $<TARGET_FILE:cuport>
         $<TARGET_FILE:sgemm_program>)
add_test(NAME blas/benchmark COMMAND sgemm_program 37x21x50:TN 37x21x50:TN:3 40x1x30:TN:sgemv
         40x1x30:NN:dgemv)

# The kernels run once on small operands, so PoCL need not optimise them: that takes five times as
# long. tests/cases/blas runs them as users do.
set(quick_builds POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable POCL_WORK_GROUP_SPECIALIZATION=0
    POCL_WORK_GROUP_METHOD=loops)
# Whatever the user has tuned or opted into stays out of the tests.
get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} PROPERTY ENVIRONMENT ${quick_builds}
  CUPORT_TUNING_DIR=${CMAKE_CURRENT_BINARY_DIR}/untuned CUPORT_SGEMM= OPENBLAS_NUM_THREADS=1)
set_property(TEST blas/full_memory APPEND PROPERTY ENVIRONMENT POCL_MEMORY_LIMIT=1)
set_property(TEST blas/full_memory PROPERTY RUN_SERIAL ON)
