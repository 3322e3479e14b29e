// Order statistics of a sample, which must not be empty.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace cuport::support {

// Interpolates between the two nearest values. `share` is from 0 to 1.
inline double quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - static_cast<double>(below));
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

} // namespace cuport::support
