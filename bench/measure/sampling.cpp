#include "bench/measure/sampling.h"

#include "support/statistics.h"

#include <algorithm>
#include <cmath>

namespace cuport::bench {

using support::quantile;

Timing summarize(std::vector<double> samples) {
  if (samples.empty()) return {};
  std::sort(samples.begin(), samples.end());
  Timing timing = {.median = quantile(samples, 0.5),
                   .least = samples.front(),
                   .most = samples.back(),
                   .count = static_cast<int>(samples.size())};
  // So few samples have no middle half to speak of, and must not look steadier than many.
  const double range = samples.size() < 5 ? timing.most - timing.least
                                          : quantile(samples, 0.75) - quantile(samples, 0.25);
  if (timing.median > 0) timing.spread = range / timing.median;
  return timing;
}

bool is_settled(const std::vector<double>& samples, const Sampling& sampling) {
  if (std::ssize(samples) < std::max(sampling.enough, sampling.fewest)) return false;
  // For normal noise, the median's standard error is 0.93 of the middle half's range over root n.
  const double error = 0.93 * summarize(samples).spread / std::sqrt(samples.size());
  return 2 * error <= sampling.noise;
}

std::vector<std::vector<double>> sample_interleaved(const std::vector<Sampler>& samplers,
                                                    const Sampling& sampling,
                                                    const std::function<bool()>& stop) {
  std::vector<std::vector<double>> samples(samplers.size());
  std::vector<double> spent(samplers.size());
  std::vector<std::size_t> order(samplers.size());
  for (std::size_t index = 0; index < order.size(); ++index) order[index] = index;

  const auto settled = [&](std::size_t index) { return is_settled(samples[index], sampling); };
  while (!std::all_of(order.begin(), order.end(), settled)) {
    std::vector<std::size_t> going_on;
    for (const std::size_t index : order) {
      if (stop && stop()) return samples;
      const std::optional<Sample> sample = samplers[index]();
      if (!sample) continue;
      samples[index].push_back(sample->value);
      spent[index] += sample->cost;
      const auto count = std::ssize(samples[index]);
      if (count < sampling.fewest || (count < sampling.most && spent[index] < sampling.seconds))
        going_on.push_back(index);
    }
    order.assign(going_on.rbegin(), going_on.rend());
  }
  return samples;
}

} // namespace cuport::bench
