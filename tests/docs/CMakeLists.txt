find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME docs/manual
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py)
