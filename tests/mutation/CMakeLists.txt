find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(sample core/atomics core/control_flow core/math_overloads)
list(TRANSFORM sample REPLACE ".+" "${PROJECT_SOURCE_DIR}/tests/cases/\\0.cu")
add_test(NAME mutation/sample
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${PROJECT_BINARY_DIR}/bin
          ${sample} --count 18 --jobs 2)
set_tests_properties(mutation/sample PROPERTIES PROCESSORS 2 TIMEOUT 900)

add_test(NAME mutation/oracle COMMAND Python3::Interpreter -B -m unittest oracle_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
