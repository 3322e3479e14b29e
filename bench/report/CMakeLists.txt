find_package(nlohmann_json REQUIRED)
find_path(CUPORT_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
  DOC "The folder that holds Chart.js 3 (Debian: libjs-chart.js)")

include(${PROJECT_SOURCE_DIR}/scripts/embed.cmake)
embed(kPage page page.html)
embed(kStyle page style.css verdict.css)
embed(kScripts page
      text.js data.js charts.js measurements.js workloads.js roofline.js machines.js
      verdict.js main.js)
embed(kChartJs ${CUPORT_CHART_JS} chart.min.js)
write_embedded(bench/report/embedded.h cuport::bench::embedded)

add_library(cuport_report STATIC
  ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp comparison.cpp csv.cpp entrant.cpp fleets.cpp merge.cpp
  names.cpp page.cpp prices.cpp verification.cpp verdict/chart.cpp verdict/duel.cpp
  verdict/left_out.cpp verdict/standing.cpp verdict/verdict.cpp)
target_link_libraries(cuport_report PUBLIC cuport_bench_results PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(cuport_report PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
