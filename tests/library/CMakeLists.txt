find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_test(NAME library/support_page_is_current
  COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/support_page.py --check
          --clang ${CUPORT_CLANG})

# Any further arguments are environment variables.
function(add_support_code_test name what device)
  add_test(NAME library/${what}_build/${name}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/support_code_test.py ${what} ${device})
  set(environment ${ARGN}
    PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts BIN=${PROJECT_BINARY_DIR}/bin CLANG=${CUPORT_CLANG}
    BUILD_OPENCL=$<TARGET_FILE:build_opencl> XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache)
  set_tests_properties(library/${what}_build/${name} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

add_support_code_test(nvidia chunks nvidia)
foreach(what IN ITEMS chunks functions)
  add_support_code_test(default_device ${what} opencl)
  if(CUPORT_AMD_VENDORS)
    foreach(processor IN LISTS CUPORT_AMD_PROCESSORS)
      add_support_code_test(${processor} ${what} amd OCL_ICD_VENDORS=${CUPORT_AMD_VENDORS}
                            GFX_ARCH=${processor})
    endforeach()
  endif()
endforeach()
if(CUPORT_INTEL_VENDORS)
  add_support_code_test(intel chunks opencl OCL_ICD_VENDORS=${CUPORT_INTEL_VENDORS}
                        LD_LIBRARY_PATH=${CUPORT_INTEL_VENDORS}/../../../lib)
endif()

add_test(NAME library/headers
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/headers_test.py)
set_tests_properties(library/headers PROPERTIES ENVIRONMENT BIN=${PROJECT_BINARY_DIR}/bin)
