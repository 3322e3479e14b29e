// Predicts the time of a job of the SGEMM family.
//
// A compute unit runs some work-groups at once, so the tiles go through the device in rounds, of
// which the last may be partly empty or split along k. The model follows the busiest unit, and adds
// what packing, summing the parts and starting the kernels cost.
//
// Its unit is the step: the time in which a compute unit, at its peak rate, would do a tile's
// multiply-adds for one value of k.
#pragma once

#include "libraries/blas/sgemm/measured.h"

namespace cuport::blas {

constexpr Index kStartSteps = 24; // What starting and storing a tile usually cost.

struct KernelCosts {
  LoopCosts loop;
  Overheads overheads;
};

// As measured, or else by a formula. `fill` takes the place of the resident groups unless it is 0.
KernelCosts costs_of(const Job& job, int fill, const runtime::Capabilities& device);

// Of a call among many in a row, which takes the device's time or the host's if that is longer.
double microseconds(const Job& job, const KernelCosts& costs, const runtime::Capabilities& device);

// No way to divide the job's tiles takes less.
double least_microseconds(const Job& job, const KernelCosts& costs,
                          const runtime::Capabilities& device);

} // namespace cuport::blas
