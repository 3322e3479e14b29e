# Every program under cases/ is built once, and then goes through the steps of case.sh.
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cases/*/*.cu)

set(steps run specialized translation reference verify nvidia)
if(CUPORT_INTEL_VENDORS)
  list(APPEND steps intel)
else()
  add_skipped_test(cases/*/intel "no second driver, and no sub-groups; see scripts/install-intel-runtime")
endif()
if(CUPORT_AMD_VENDORS)
  list(APPEND steps ${CUPORT_AMD_PROCESSORS})
else()
  add_skipped_test(cases/*/gfx* "${CUPORT_AMD_MISSING}")
endif()

set(environment
  BIN=${PROJECT_BINARY_DIR}/bin
  BUILD_OPENCL=$<TARGET_FILE:build_opencl>
  CLANG=${CUPORT_CLANG}
  AMD_VENDORS=${CUPORT_AMD_VENDORS}
  INTEL_VENDORS=${CUPORT_INTEL_VENDORS}
  XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

find_program(CUPORT_PTXAS ptxas PATHS /usr/local/cuda/bin DOC "NVIDIA's assembler")
if(CUPORT_PTXAS)
  list(APPEND environment PTXAS=${CUPORT_PTXAS})
else()
  message(STATUS "cases/*/nvidia will not assemble their PTX: ptxas is not installed")
endif()

foreach(source IN LISTS cases)
  string(REGEX REPLACE "\\.cu$" "" case ${source})
  set(own_steps ${steps})
  file(STRINGS ${source} is_single REGEX "^// floats only" LIMIT_INPUT 500)
  if(is_single AND CUPORT_AMD_VENDORS)
    list(APPEND own_steps no_doubles)
  endif()
  foreach(step IN ITEMS build ${own_steps})
    add_test(NAME ${case}/${step}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/case.sh ${step} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
              ${CMAKE_CURRENT_BINARY_DIR}/${case})
    set_tests_properties(${case}/${step} PROPERTIES
      ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()
  set_tests_properties(${case}/build PROPERTIES FIXTURES_SETUP ${case})
  foreach(step IN LISTS own_steps)
    set_tests_properties(${case}/${step} PROPERTIES FIXTURES_REQUIRED ${case})
  endforeach()
  # These find the plain kernels in the cache.
  set_tests_properties(${case}/specialized ${case}/verify PROPERTIES DEPENDS ${case}/run)
endforeach()

# Matrix units that place their results elsewhere must be noticed, and left unused.
if(CUPORT_AMD_VENDORS)
  add_test(NAME amd/misplaced_matrices
    COMMAND ${CMAKE_CURRENT_BINARY_DIR}/cases/ptx/matrix_shapes/program)
  set_tests_properties(amd/misplaced_matrices PROPERTIES
    ENVIRONMENT "${environment};OCL_ICD_VENDORS=${CUPORT_AMD_VENDORS};GFX_MISPLACE=1"
    PASS_REGULAR_EXPRESSION "failed the self-check.*PASS"
    FIXTURES_REQUIRED cases/ptx/matrix_shapes TIMEOUT 600)
endif()
