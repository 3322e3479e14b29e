// Geometric means with their 95% confidence intervals, by Student's t on the logarithms.
#pragma once

#include <vector>

namespace cuport::bench {

struct Estimate {
  double value = 0;
  double low = 0, high = 0; // Zero where there are too few values for an interval.
};

// Every value must be above zero. For none, the value is zero.
Estimate estimate_mean(const std::vector<double>& values);

// The speed of what took `times`, over that of what took `other_times`, by Welch's interval.
Estimate estimate_speed(const std::vector<double>& times, const std::vector<double>& other_times);

} // namespace cuport::bench
