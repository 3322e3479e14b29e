find_package(GTest REQUIRED)
include(GoogleTest)

# For tests that want a second driver: set OCL_ICD_VENDORS to this folder, where there is one.
find_path(CUPORT_INTEL_VENDORS intel-ocl-cpu.icd
  PATHS ${PROJECT_SOURCE_DIR}/.cache/intel-opencl $ENV{CONDA_PREFIX}
  PATH_SUFFIXES etc/OpenCL/vendors NO_DEFAULT_PATH
  DOC "The folder that holds the ICD file of Intel's OpenCL runtime for CPUs")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME dependencies
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/dependencies.py ${PROJECT_SOURCE_DIR})

function(add_skipped_test name reason)
  message(STATUS "Skipping ${name}: ${reason}")
  add_test(NAME "${name}: ${reason}" COMMAND sh -c "exit 77")
  set_tests_properties("${name}: ${reason}" PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(amd) # First, since the others run tests on its driver.
add_subdirectory(blas)
add_subdirectory(capture)
add_subdirectory(docs)
add_subdirectory(driver)
add_subdirectory(bench)
add_subdirectory(fuzz)
add_subdirectory(report)
add_subdirectory(suite)
add_subdirectory(translator)
include(cases.cmake)
add_subdirectory(shim)
add_subdirectory(libraries)
add_subdirectory(library)
add_subdirectory(verify)
add_subdirectory(mutation)
add_subdirectory(reference)
