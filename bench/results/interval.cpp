#include "bench/results/interval.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace cuport::bench {
namespace {

// The point that Student's t passes with a chance of 2.5%. Rounding down widens the interval.
double student(double freedom) {
  constexpr std::array kFirst = {12.706, 4.303, 3.182, 2.776, 2.571,
                                 2.447,  2.365, 2.306, 2.262, 2.228};
  const auto whole = static_cast<std::size_t>(std::max(freedom + 1e-9, 1.0));
  if (whole <= kFirst.size()) return kFirst[whole - 1];
  return 1.96 + 2.372 / freedom + 3.05 / (freedom * freedom);
}

struct Logarithms {
  explicit Logarithms(const std::vector<double>& values)
      : count(static_cast<double>(values.size())) {
    for (const double value : values) mean += std::log(value) / count;
    if (count < 2) return;
    for (const double value : values)
      variance += std::pow(std::log(value) - mean, 2) / (count - 1) / count;
  }

  double count, mean = 0;
  double variance = 0; // Of the mean.
};

Estimate around(double logarithm, double variance, double freedom) {
  const double reach = variance > 0 ? student(freedom) * std::sqrt(variance) : 0;
  return {std::exp(logarithm), std::exp(logarithm - reach), std::exp(logarithm + reach)};
}

} // namespace

Estimate estimate_mean(const std::vector<double>& values) {
  if (values.size() < 2) return {values.empty() ? 0 : values[0]};
  const Logarithms all(values);
  return around(all.mean, all.variance, all.count - 1);
}

Estimate estimate_speed(const std::vector<double>& times, const std::vector<double>& other_times) {
  if (times.empty() || other_times.empty()) return {};
  const Logarithms own(times), other(other_times);
  if (own.count < 2 || other.count < 2) return {std::exp(other.mean - own.mean)};
  const double variance = own.variance + other.variance;
  const auto share = [](const Logarithms& of) {
    return of.variance * of.variance / (of.count - 1);
  };
  const double shares = share(own) + share(other);
  return around(other.mean - own.mean, variance, shares > 0 ? variance * variance / shares : 1);
}

} // namespace cuport::bench
