set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Optimising these would take far longer than running them.
add_compile_options(-O0)

add_executable(recorded_original original.cpp)
target_link_libraries(recorded_original PRIVATE cuport_recorder)

add_executable(capture_test cuda_test.cpp names_test.cpp nvcc_test.cpp original_run_test.cpp
  recorder_test.cpp recording_test.cpp support_test.cpp)
target_link_libraries(capture_test PRIVATE
  cuport_capture cuport_cuda_elf cuport_module cuport_verify GTest::gmock GTest::gtest_main)
target_compile_definitions(capture_test PRIVATE
  ORIGINAL="$<TARGET_FILE:recorded_original>" SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples"
  CUPORT_CC="$<TARGET_FILE:cuport-cc>" NVCC_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/nvcc")
add_dependencies(capture_test cudart_static cuport-cc recorded_original)
# One folder below the build's, like bin/, so that it finds the toolkit's parts.
set_target_properties(capture_test PROPERTIES UNITY_BUILD ON
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
gtest_discover_tests(capture_test TEST_PREFIX capture/ DISCOVERY_MODE PRE_TEST)

if(TARGET cuport_cuda_recorder)
  add_library(mock_cuda SHARED mock_cuda.cpp)
  target_link_libraries(mock_cuda PUBLIC cuport_cupti_headers ${CMAKE_DL_LIBS})
  set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
  add_library(mock_cublas SHARED mock_cublas.cpp)
  target_link_libraries(mock_cublas PUBLIC mock_cuda)
  target_link_options(mock_cublas PRIVATE
    LINKER:--version-script,${CMAKE_CURRENT_SOURCE_DIR}/mock_cublas.map)
  set_target_properties(mock_cublas PROPERTIES OUTPUT_NAME cublas SOVERSION 13)
  add_executable(mock_program mock_program.cpp)
  target_link_libraries(mock_program PRIVATE mock_cublas)
  # As an RPATH, the mocks' folder comes before a real driver on LD_LIBRARY_PATH.
  target_link_options(mock_program PRIVATE LINKER:--disable-new-dtags)

  target_compile_definitions(capture_test PRIVATE
    MOCK_PROGRAM="$<TARGET_FILE:mock_program>" MOCK_DRIVER="$<TARGET_FILE:mock_cuda>")
  add_dependencies(capture_test cuport_cuda_recorder mock_program)

  if(CUDA_cusparse_LIBRARY AND CUDA_cusolver_LIBRARY)
    add_library(mock_cusparse SHARED mock_cusparse.cpp)
    target_link_libraries(mock_cusparse PUBLIC mock_cuda)
    set_target_properties(mock_cusparse PROPERTIES OUTPUT_NAME cusparse_mock)
    add_executable(mock_sparse_program mock_sparse_program.cpp)
    target_compile_definitions(mock_sparse_program PRIVATE
      DISABLE_CUSPARSE_DEPRECATED DISABLE_CUSOLVER_DEPRECATED)
    target_link_libraries(mock_sparse_program PRIVATE mock_cusparse ${CUDA_cusparse_LIBRARY})
    target_link_options(mock_sparse_program PRIVATE LINKER:--disable-new-dtags)
    target_compile_definitions(capture_test PRIVATE CUPORT="$<TARGET_FILE:cuport>"
      MOCK_SPARSE_PROGRAM="$<TARGET_FILE:mock_sparse_program>")
    add_dependencies(capture_test mock_sparse_program)
  endif()
endif()
