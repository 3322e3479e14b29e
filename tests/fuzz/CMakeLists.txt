# NAME.cpp gives one parser arbitrary bytes, and corpus/NAME/ holds its seeds and past findings.
# With CUPORT_FUZZ it becomes a libFuzzer program. Otherwise it is a test that reads the corpus.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_library(fuzz_corpus_reader OBJECT read_corpus.cpp)

# The arguments after the name are the libraries to link.
function(add_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  if(CUPORT_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_corpus_reader)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  endif()
endfunction()

add_fuzzer(module cuport_module)
add_fuzzer(tuning cublas_static)
add_fuzzer(matrix_market cuport_matrix_market)
add_fuzzer(recording cuport_names cuport_recording)
add_fuzzer(elf cuport_cuda_elf cuport_names)
add_fuzzer(results cuport_bench_results)
add_fuzzer(edits cuport_module)
add_fuzzer(run_log cuport_bench_run_log)
add_fuzzer(command_line cuport_command_line)
add_fuzzer(device_code cuport_link_object)
add_fuzzer(ptx cuport_ptx)
