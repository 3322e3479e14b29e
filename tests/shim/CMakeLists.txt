add_library(shim_tests OBJECT support.cpp amd_cards_test.cpp command_test.cpp formats_test.cpp
            launch_test.cpp memory_test.cpp parts_test.cpp stream_test.cpp)
target_compile_definitions(shim_tests PRIVATE CUPORT_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples"
                           CUPORT_CC="${PROJECT_BINARY_DIR}/bin/cuport-cc")
target_compile_options(shim_tests PRIVATE -O0)
target_include_directories(shim_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/include)
target_link_libraries(shim_tests PUBLIC cuport_routines cuport_support GTest::gtest_main)
target_link_options(shim_tests INTERFACE LINKER:--wrap=cuport_clBuildProgram)
set_target_properties(shim_tests PROPERTIES UNITY_BUILD ON)

add_executable(shim_test)
target_link_libraries(shim_test PRIVATE shim_tests cudart_static)
# Intel's runtime loads a newer C++ library than the system's.
target_link_options(shim_test PRIVATE -static-libstdc++)

# The same tests on a second build of the shim. C callers may pass any int for an enum.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=enum -fno-sanitize-recover=all)
get_target_property(sources cuport_runtime SOURCES)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/runtime_shim/)
get_target_property(module_sources cuport_module_objects SOURCES)
list(TRANSFORM module_sources PREPEND ${PROJECT_SOURCE_DIR}/module/)
add_executable(shim_test_sanitized ${sources} ${module_sources})
target_include_directories(shim_test_sanitized PRIVATE ${PROJECT_SOURCE_DIR}/runtime_shim/include)
target_compile_options(shim_test_sanitized PRIVATE ${sanitizers} -O0)
target_link_options(shim_test_sanitized PRIVATE ${sanitizers})
target_link_libraries(shim_test_sanitized PRIVATE shim_tests ${CMAKE_DL_LIBS})
target_precompile_headers(shim_test_sanitized PRIVATE
  <algorithm> <chrono> <functional> <map> <memory> <string> <unordered_map> <vector>)
set_target_properties(shim_test_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set_target_properties(shim_test shim_test_sanitized PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The shim reads its settings once, so each row is a process: name, program, filter, environment.
function(add_shim_test name program filter)
  add_test(NAME shim/${name} COMMAND ${program} --gtest_filter=${filter})
  set_tests_properties(shim/${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
    "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/driver_leaks.txt;${ARGN}")
endfunction()

set(on_device "Memory.*:SharedMemory.*:TwoDevices.*:Streams.*:Interop.*:Launches.*:Commands.*:Builds.*")
add_shim_test(all shim_test "*")
add_shim_test(eager shim_test "Builds.ForLarge*" CUDA_MODULE_LOADING=EAGER)
add_shim_test(sanitized shim_test_sanitized "*" CUPORT_DEVICE=0,0 CUPORT_SPECIALIZE=1)
foreach(memory coarse addresses buffers)
  add_shim_test(sanitized-${memory} shim_test_sanitized ${on_device}
                CUPORT_DEVICE=0,0 CUPORT_MEMORY=${memory})
endforeach()
if(CUPORT_INTEL_VENDORS)
  set(intel OCL_ICD_VENDORS=${CUPORT_INTEL_VENDORS})
  add_shim_test(intel shim_test "*" ${intel} CUPORT_DEVICE=0,0 CUPORT_SPECIALIZE=1)
  add_shim_test(intel-portable shim_test "Launches.TheFirstForm*" ${intel} CUPORT_FORM=portable)
else()
  message(STATUS "Skipping shim/intel: no second driver, so no sub-groups and no cached binaries")
endif()

if(CUPORT_AMD_VENDORS)
  add_shim_test(amd shim_test ${on_device} OCL_ICD_VENDORS=${CUPORT_AMD_VENDORS} CUPORT_DEVICE=0,0
                CUDA_MODULE_LOADING=LAZY GPU_SINGLE_ALLOC_PERCENT=100)
endif()

# Whole programs, about what only a process shows: its exit, a fork, its environment, a stop.
function(add_program_test name step script check)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" TEXT ENVIRONMENT)
  set(test shim/${name}/${step})
  add_test(NAME ${test} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${check}
    ${CMAKE_CURRENT_SOURCE_DIR}/programs/${name}.cu ${CMAKE_CURRENT_BINARY_DIR}/${name} ${arg_TEXT})
  set(role FIXTURES_REQUIRED)
  if(step STREQUAL build)
    set(role FIXTURES_SETUP)
  endif()
  set_tests_properties(${test} PROPERTIES TIMEOUT 120 ${role} shim/${name} ENVIRONMENT
    "BIN=${PROJECT_BINARY_DIR}/bin;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;${arg_ENVIRONMENT}")
endfunction()

file(GLOB programs CONFIGURE_DEPENDS programs/*.cu)
foreach(source IN LISTS programs)
  cmake_path(GET source STEM name)
  set(run ../case.sh run)
  if(name STREQUAL stalled_grid)
    set(run program.sh stops TEXT "waits at line 8 for blocks that cannot start")
  endif()
  add_program_test(${name} build ../case.sh build)
  add_program_test(${name} run ${run})
  if(CUPORT_INTEL_VENDORS)
    add_program_test(${name} intel ${run} ENVIRONMENT ${intel})
  endif()
endforeach()
foreach(name gate_in_registered_memory managed_host_write pinned_is_host_memory shared_with_host)
  add_program_test(${name} addresses ../case.sh run ENVIRONMENT CUPORT_MEMORY=addresses)
endforeach()
add_program_test(small_calls addresses ../case.sh run
                 ENVIRONMENT CUPORT_MEMORY=addresses CUDA_MODULE_LOADING=EAGER)
add_program_test(managed_host_write buffers ../case.sh run ENVIRONMENT CUPORT_MEMORY=buffers)
add_program_test(managed_in_parts buffers ../case.sh run ENVIRONMENT CUPORT_MEMORY=buffers)
add_program_test(standoffs buffers program.sh standoffs ENVIRONMENT CUPORT_MEMORY=buffers)
add_program_test(gate_in_registered_memory buffers program.sh stops
                 TEXT "cannot share memory with the host" ENVIRONMENT CUPORT_MEMORY=buffers)
add_program_test(grid_barrier_by_occupancy reference ../case.sh reference)
add_program_test(kernels_at_start eager program.sh builds TEXT bbbcbbbc ENVIRONMENT CUDA_MODULE_LOADING=EAGER)
add_program_test(kernels_at_start lazy program.sh builds TEXT cbbbcbbb ENVIRONMENT CUDA_MODULE_LOADING=LAZY)
add_program_test(library_kernels_at_start eager program.sh two_runs TEXT bbbbbbbbbbbbbcb,bbbbbbbbbbbbbbc
                 ENVIRONMENT CUDA_MODULE_LOADING=EAGER)
if(CUPORT_INTEL_VENDORS)
  add_program_test(pitched_changes copied program.sh logs TEXT "copied pitched memory to an image"
                   ENVIRONMENT ${intel} CUPORT_MEMORY=addresses)
  add_program_test(variants_foreseen eager program.sh builds TEXT bc
                   ENVIRONMENT ${intel} CUDA_MODULE_LOADING=EAGER)
  add_program_test(variants_remembered needed program.sh two_runs TEXT cb,bc
                   ENVIRONMENT ${intel} CUDA_MODULE_LOADING=EAGER)
endif()
add_program_test(variants_remembered optional program.sh two_runs TEXT bcb,bbc
                 ENVIRONMENT CUDA_MODULE_LOADING=EAGER CUPORT_FORM=portable CUPORT_SPECIALIZE=1)
add_program_test(variants_on_trial background ../case.sh run
                 ENVIRONMENT CUPORT_SPECIALIZE=1 CUPORT_CACHE_DIR=)
add_program_test(variants_on_trial turns ../case.sh run
                 ENVIRONMENT CUPORT_SPECIALIZE=1 CUPORT_CACHE_DIR= CUDA_MODULE_LOADING=LAZY)
add_program_test(two_devices both ../case.sh run ENVIRONMENT CUPORT_DEVICE=0,0)
if(CUPORT_AMD_VENDORS)
  add_program_test(two_devices amd program.sh stops TEXT "device 1 cannot reach memory"
                   ENVIRONMENT OCL_ICD_VENDORS=${CUPORT_AMD_VENDORS} CUPORT_DEVICE=0,0)
endif()
add_program_test(waiting_loops notes program.sh notes)
if(CUPORT_AMD_VENDORS)
  foreach(processor IN LISTS CUPORT_AMD_PROCESSORS)
    add_program_test(wait_by_clock_rate ${processor} ../case.sh ${processor}
                     ENVIRONMENT AMD_VENDORS=${CUPORT_AMD_VENDORS})
  endforeach()
  add_program_test(double_needs refused ../case.sh run
                   ENVIRONMENT OCL_ICD_VENDORS=${CUPORT_AMD_VENDORS} GFX_DOUBLES=0 CUPORT_DEVICE=)
  set(amd AMD_VENDORS=${CUPORT_AMD_VENDORS})
  foreach(name managed_host_write managed_in_parts pinned_is_host_memory)
    add_program_test(${name} amd ../case.sh gfx90a ENVIRONMENT ${amd})
  endforeach()
  add_program_test(seeded_rand amd ../case.sh gfx90a ENVIRONMENT ${amd} CUPORT_CACHE_DIR=)
  add_program_test(busy_card amd program.sh spares ENVIRONMENT OCL_ICD_VENDORS=${CUPORT_AMD_VENDORS})
  add_program_test(both_count amd program.sh stops TEXT "cannot share memory with the host"
                   ENVIRONMENT OCL_ICD_VENDORS=${CUPORT_AMD_VENDORS})
endif()
