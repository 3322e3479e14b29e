# An OpenCL driver with one emulated AMD GPU; see docs/contributing/amd-emulator.md.
#
# If it can be built, this sets CUPORT_AMD_VENDORS to the folder of its ICD file, for
# OCL_ICD_VENDORS. Otherwise it sets CUPORT_AMD_MISSING to the reason.
set(CUPORT_AMD_PROCESSORS "gfx90a;gfx1100" CACHE STRING
  "The emulated processors that run the cases: any of gfx90a, gfx942, gfx1030 and gfx1100")
find_path(CUPORT_AMD_COMPILER include/amd_comgr/amd_comgr.h
  PATHS ${PROJECT_SOURCE_DIR}/.cache/amd-compiler NO_DEFAULT_PATH
  DOC "The prefix in which AMD's compiler library, comgr, is installed")

file(STRINGS /proc/cpuinfo host_has_avx2 REGEX " avx2 " LIMIT_COUNT 1)
if(NOT host_has_avx2)
  set(CUPORT_AMD_MISSING "the emulated AMD GPU needs an x86-64 host with AVX2" PARENT_SCOPE)
  return()
elseif(NOT CUPORT_AMD_COMPILER)
  set(CUPORT_AMD_MISSING "AMD's compiler is not installed; see scripts/install-amd-compiler"
      PARENT_SCOPE)
  return()
endif()

# The tables of operations take long to compile and seldom change, so they are a library apart.
add_unity_library(amd_operations OBJECT 0 operations/*.cpp)
add_unity_library(amd_gpu OBJECT 0 gpu/*.cpp)
add_unity_library(amd_emulator MODULE 0 driver/*.cpp)
foreach(part IN ITEMS amd_operations amd_gpu amd_emulator)
  # In every kind of build, since an interpreter that is not optimised makes the cases crawl.
  target_compile_options(${part} PRIVATE -O2 -march=x86-64-v3 -ffp-contract=off -fno-math-errno
                         -fvisibility=hidden)
  target_include_directories(${part} SYSTEM PRIVATE ${CUPORT_AMD_COMPILER}/include)
endforeach()
execute_process(COMMAND ${CUPORT_CLANG} -print-resource-dir
  OUTPUT_VARIABLE clang_resources OUTPUT_STRIP_TRAILING_WHITESPACE)
target_compile_definitions(amd_emulator PRIVATE CLANG_INCLUDE="${clang_resources}/include")
target_link_libraries(amd_emulator PRIVATE amd_operations amd_gpu
                      ${CUPORT_AMD_COMPILER}/lib/libamd_comgr.so)
# The threads of its queues never end, so it must stay loaded.
target_link_options(amd_emulator PRIVATE LINKER:-z,nodelete)
set_target_properties(amd_emulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Each harmful call, made on purpose, and the start of what the driver must say.
find_package(OpenCL REQUIRED)
add_executable(harmful_calls harmful_calls.cpp)
target_link_libraries(harmful_calls PRIVATE OpenCL::OpenCL)
set_target_properties(harmful_calls PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(row IN ITEMS "release|OBJECTION: a buffer over SVM" "stage|OBJECTION: a buffer's read"
                     "spill|OBJECTION: the card is full" "marker|OBJECTION: a marker's time"
                     "hide|OBJECTION: touch reached memory" "free|OBJECTION: touch declares freed"
                     "flush|COST: a flush" "ask|COST: a question" "overtake|COST: touch names no"
                     "fine|COST: touch reached fine-grained")
  string(REPLACE "|" ";" row "${row}")
  list(POP_FRONT row call text)
  add_test(NAME amd/objects/${call} COMMAND harmful_calls ${call})
  set_tests_properties(amd/objects/${call} PROPERTIES PASS_REGULAR_EXPRESSION "gfx: ${text}"
    ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/vendors;GFX_LOG=1" TIMEOUT 120)
endforeach()

file(GENERATE OUTPUT vendors/gfx.icd CONTENT "$<TARGET_FILE:amd_emulator>\n")
set(CUPORT_AMD_VENDORS ${CMAKE_CURRENT_BINARY_DIR}/vendors PARENT_SCOPE)
