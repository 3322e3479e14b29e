find_library(CUPORT_FFTW fftw3 REQUIRED)

add_unity_library(library_tests OBJECT 0 *.cpp)
target_link_libraries(library_tests PUBLIC cufft_static cusolver_static cusparse_static
  ${CUPORT_FFTW} ${CUPORT_OPENBLAS} GTest::gtest_main)
target_compile_options(library_tests PRIVATE -O0) # Optimising them takes longer than it saves.
add_executable(libraries_test)
target_link_libraries(libraries_test PRIVATE library_tests)
# Intel's driver brings a newer libstdc++, and does not load once the system's is in the process.
target_link_options(libraries_test PRIVATE -static-libstdc++ LINKER:--wrap=__cuportVendor)

# Most of the time goes to building kernels, so each driver takes two of the four types, and PoCL
# does not optimise. Run libraries_test by itself for all four.
set(environment POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable POCL_WORK_GROUP_SPECIALIZATION=0
    POCL_WORK_GROUP_METHOD=loops OPENBLAS_NUM_THREADS=1 CUPORT_SPECIALIZE=0)
foreach(suite Fourier Solver Sparse SparseSolver)
  string(TOLOWER libraries/${suite} test)
  add_test(NAME ${test} COMMAND libraries_test --gtest_filter=${suite}.*/S:${suite}.*/Z)
  set_property(TEST ${test} PROPERTY ENVIRONMENT ${environment})
  if(CUPORT_INTEL_VENDORS)
    add_test(NAME ${test}/intel COMMAND libraries_test --gtest_filter=${suite}.*/D:${suite}.*/C)
    set_property(TEST ${test}/intel PROPERTY ENVIRONMENT ${environment}
                 OCL_ICD_VENDORS=${CUPORT_INTEL_VENDORS})
  endif()
endforeach()

# What verify compares transforms with must be right too.
add_test(NAME libraries/fourier/reference COMMAND libraries_test --gtest_filter=Fourier.HasEveryLayout/*)
set_property(TEST libraries/fourier/reference PROPERTY ENVIRONMENT OCL_ICD_VENDORS=/dev/null
             CUPORT_REFERENCE_LIBRARY=$<TARGET_FILE:cuport_reference>)
