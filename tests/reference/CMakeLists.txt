find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME reference/library_is_complete
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/library_test.py)
set_tests_properties(reference/library_is_complete PROPERTIES
  ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts;CLANG=${CUPORT_CLANG}")

# The tests of the shim's cuBLAS, which compare it with OpenBLAS. CLBlast, to which the Turing test
# speaks directly, cannot use the reference's device, and its calls end before they return.
add_test(NAME reference/blas COMMAND cublas_test --gtest_filter=-FullMemory.*:Turing.*:Stream.*)
set_tests_properties(reference/blas PROPERTIES
  ENVIRONMENT "CUPORT_REFERENCE_LIBRARY=$<TARGET_FILE:cuport_reference>;OPENBLAS_NUM_THREADS=1")

set(script ${CMAKE_CURRENT_SOURCE_DIR}/reference_test.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(STRINGS ${script} definitions REGEX "^test_[a-z0-9_]+\\(\\) {$")
foreach(definition IN LISTS definitions)
  string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name ${definition})
  add_driver_test(reference/${name} ${script} ${name})
endforeach()
