// The SGEMM kernels whose costs were measured, and those costs. model.h says how they are used.
//
// They are a least-squares fit of the model to some 30,000 timings of 1,300 shapes on an H100, with
// driver 580. What the compiler makes of a kernel differs with the way that it reads each operand,
// so each pair of ways has its own numbers. A pair with too few timings has the sum of what its
// row and its column cost, and 3% more.
#pragma once

#include "libraries/blas/sgemm/schedule.h"

#include <span>

namespace cuport::blas {

// These count steps, which model.h defines, unless they say otherwise.
struct LoopCosts {
  int resident = 0; // The work-groups that a compute unit holds at once.
  double step = 0;  // What each value of k takes.
  double alone = 0; // More for a group that has its unit to itself, with nobody to fill its waits.
};

struct Overheads {
  double far = 0;      // Added to `alone` for operands that do not stay in the cache.
  double group = 0;    // For each group, beyond the usual cost of starting and storing a tile.
  double round = 0;    // For each round, in microseconds.
  double narrow_c = 0; // For each tile that cannot be stored in vectors.
};

constexpr int kReadings = 5;

// Packed; along and wide; along; across and wide, which cp.async cannot do; across.
inline int reading_of(Access access, const KernelConfig& config) {
  if (access.layout == Layout::Packed) return 0;
  if (access.layout == Layout::Along) return access.wide ? 1 : 2;
  return access.wide && !config.async ? 3 : 4;
}

struct MeasuredKernel {
  KernelConfig config;
  Overheads overheads;
  // By the readings of A and of B. One with no resident groups is not worth using.
  LoopCosts loops[kReadings][kReadings];

  const LoopCosts& loop_of(const Job& job) const {
    return loops[reading_of(job.a(), config)][reading_of(job.b(), config)];
  }
};

// None for most devices.
std::span<const MeasuredKernel> measured_kernels(const runtime::Capabilities& device);

} // namespace cuport::blas
