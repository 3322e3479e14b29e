find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_executable(rewrite_recording rewrite_recording.cpp)
target_link_libraries(rewrite_recording PRIVATE cuport_module cuport_recording)
set_target_properties(rewrite_recording PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(environment
  PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR} BIN=${PROJECT_BINARY_DIR}/bin
  WORK=${CMAKE_CURRENT_BINARY_DIR}/work REWRITE=$<TARGET_FILE:rewrite_recording>
  XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache)
add_test(NAME verify/prepare COMMAND Python3::Interpreter -B -c "import harness; harness.prepare()")
set_tests_properties(verify/prepare PROPERTIES
  ENVIRONMENT "${environment}" FIXTURES_SETUP verify TIMEOUT 600)
foreach(tests IN ITEMS faults_test.Faults faults_test.Harmless faults_test.Order
                       command_test.Command command_test.Edits real_cuda_test.H100
                       original_test.Originals original_test.Printing
                       excuses_test.Races excuses_test.Folders)
  string(REGEX REPLACE ".*\\." "" name ${tests})
  string(TOLOWER ${name} name)
  add_test(NAME verify/${name} COMMAND Python3::Interpreter -B -m unittest ${tests})
  set_tests_properties(verify/${name} PROPERTIES
    ENVIRONMENT "${environment}" FIXTURES_REQUIRED verify TIMEOUT 900)
endforeach()
