# Both are linked in, since Intel's driver does not load beside the system's libstdc++.
find_path(CUPORT_TOML_HEADERS toml++/toml.h REQUIRED)
find_library(CUPORT_RE2_LIBRARY libre2.a REQUIRED)
find_package(Threads REQUIRED)

add_library(cuport_suite_file STATIC
  file/entry.cpp file/formula.cpp file/patterns.cpp file/placeholders.cpp file/suite.cpp)
target_include_directories(cuport_suite_file SYSTEM PRIVATE ${CUPORT_TOML_HEADERS})
target_compile_definitions(cuport_suite_file PRIVATE TOML_ENABLE_FORMATTERS=0)
target_link_libraries(cuport_suite_file
  PUBLIC cuport_bench_results cuport_support ${CUPORT_RE2_LIBRARY} Threads::Threads)

add_library(cuport_suite STATIC
  copy/copy.cpp copy/mentions.cpp copy/survey.cpp draft/draft.cpp draft/makefile.cpp
  build.cpp fault.cpp jobs.cpp machine.cpp plan.cpp resume.cpp rows.cpp run.cpp table.cpp timing.cpp
  turn.cpp verdict.cpp)
target_link_libraries(cuport_suite PUBLIC cuport_suite_file cuport_bench_program)
set_target_properties(cuport_suite_file cuport_suite PROPERTIES UNITY_BUILD ON)
