// The files of page/, and Chart.js, as the build found them.
#pragma once

#include <string_view>

namespace cuport::bench::embedded {

extern const std::string_view kPage, kStyle, kScripts, kChartJs;

} // namespace cuport::bench::embedded
