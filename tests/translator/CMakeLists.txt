find_package(OpenCL REQUIRED)
find_package(Boost REQUIRED COMPONENTS context)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(property_generate property/generate.cpp property/constructs.cpp
  property/expressions.cpp)
add_library(property_emulator STATIC property/emulator.cpp)
add_library(property_check STATIC property/check.cpp)

add_executable(property_opencl_device property/opencl_device.cpp)
target_link_libraries(property_opencl_device PRIVATE property_check OpenCL::OpenCL)
# Intel's runtime brings a newer C++ library than the system's.
target_link_options(property_opencl_device PRIVATE -static-libstdc++ -static-libgcc)

add_executable(property_strict_device property/strict_device.cpp)
target_link_libraries(property_strict_device PRIVATE property_check Boost::context ${CMAKE_DL_LIBS})
# It tells barriers apart by the chain of frames, and gives the kernels their built-ins.
target_compile_options(property_strict_device PRIVATE -fno-omit-frame-pointer -fno-optimize-sibling-calls)
set_target_properties(property_strict_device PROPERTIES ENABLE_EXPORTS ON)

foreach(name IN ITEMS diagnostics cheapest_forms whole_warps readable_output dump_after_one_pass
                      several_results several_results_in_ptx nvidias_math_is_accurate
                      struct_with_an_array_is_read_in_place
                      printed_file_stands_alone clears_only_unset_values
                      refused_variable_is_hidden_from_the_host wait_for_failed_thread)
  add_test(NAME translator/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/translator_test.sh ${name})
  set_tests_properties(translator/${name} PROPERTIES
    ENVIRONMENT "BIN=${PROJECT_BINARY_DIR}/bin;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache")
endforeach()

add_test(NAME translator/passes
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/passes_test.py ${PROJECT_BINARY_DIR}/bin/cuport-cc)

add_executable(ir_test ir_test.cpp)
target_compile_options(ir_test PRIVATE -O0)
target_link_libraries(ir_test PRIVATE cuport_inspect cuport_link_object GTest::gtest_main)
add_test(NAME translator/ir COMMAND ir_test)

# The arguments after the name are those of property/run.
function(add_property_test name)
  add_test(NAME property/${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/property/run ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties(property/${name} PROPERTIES TIMEOUT 600)
endfunction()

add_property_test(strict_rows strict 1 60 portable active-flag resumable sub-groups-64)
add_property_test(strict_ragged strict 102 60 portable active-flag resumable sub-groups-32)
add_property_test(default_device opencl 110 10 portable active-flag resumable)

# Kernels that have caught a driver out, each with the block's shape that it needs.
function(add_regression_test name block)
  add_property_test(${name} opencl 0 1 portable)
  set_property(TEST property/${name} PROPERTY ENVIRONMENT "BLOCK=${block}" ${ARGN}
               KERNELS=${CMAKE_CURRENT_SOURCE_DIR}/property/regressions/${name}.cu)
endfunction()

add_regression_test(pocl_switch "128 1")
add_regression_test(pocl_loop_in_branch "32 1")
add_regression_test(pocl_branches "10 7")
add_regression_test(pocl_stored_address "10 7")
add_regression_test(pocl_optimizer "16 6")
if(CUPORT_INTEL_VENDORS)
  set(on_intel OCL_ICD_VENDORS=${CUPORT_INTEL_VENDORS})
  add_regression_test(intel_jump_threading "96 1" ${on_intel})
  add_regression_test(intel_state_machine "64 1" ${on_intel})
  add_regression_test(intel_optimizer "10 7" ${on_intel})
  add_property_test(intel opencl 15 10 portable sub-groups-32)
  set_property(TEST property/intel PROPERTY ENVIRONMENT "BLOCK=64 1" ${on_intel})
else()
  add_test(NAME property/intel COMMAND sh -c "echo Intel\\'s OpenCL runtime is not installed; exit 77")
  set_tests_properties(property/intel PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(CUPORT_AMD_VENDORS)
  foreach(processor IN LISTS CUPORT_AMD_PROCESSORS)
    add_property_test(${processor} opencl 1 10 amd)
    set_property(TEST property/${processor} PROPERTY ENVIRONMENT
                 OCL_ICD_VENDORS=${CUPORT_AMD_VENDORS} GFX_ARCH=${processor})
  endforeach()
endif()
