// How often to time things, and in which order, so that none is favoured.
//
//   const auto samples = sample_interleaved({time_cuda, time_opencl}, Sampling());
//   const Timing cuda = summarize(samples[0]);
//
// Contenders take turns, in an order that is reversed each round, so a drift in clocks or in load
// falls on all alike. Checking and warming up come first, and are the caller's job.
#pragma once

#include "bench/results/results.h"

#include <functional>

namespace cuport::bench {

Timing summarize(std::vector<double> samples);

struct Sampling {
  int fewest = 3;  // However long they take.
  int enough = 10; // Before the noise is believed.
  int most = 200;
  double noise = 0.005; // Stop when every median's standard error is under half this share of it.
  double seconds = 0.5; // A contender stops when its turns have taken this long.
};

struct Sample {
  double value = 0;
  double cost = 0; // The seconds that the turn took.
};

// Gives nothing if the contender can go on no longer; the others do.
using Sampler = std::function<std::optional<Sample>()>;

// The values for each contender. `stop` is asked before each turn.
std::vector<std::vector<double>> sample_interleaved(const std::vector<Sampler>& samplers,
                                                    const Sampling& sampling,
                                                    const std::function<bool()>& stop = {});

bool is_settled(const std::vector<double>& samples, const Sampling& sampling);

} // namespace cuport::bench
