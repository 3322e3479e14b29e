// What a worker gets from the side that it is built for: cuda_side.cpp has NVIDIA's runtime behind
// it, and opencl_side.cpp has cuport's. device_engine.cpp is compiled for both.
#pragma once

#include "bench/results/results.h"
#include "bench/workloads/engine.h"

namespace cuport::bench {

struct Build {
  const char *compiler, *flags, *source_hash;
};
// The build writes these.
extern const Build kKernelBuild, kHostBuild;

// In the order of their ordinals. Throws Unfit with the reason if there is none.
std::vector<Device> visible_devices();

std::unique_ptr<Engine> make_device_engine(int ordinal, const Device& device);

// What makes all of this side's figures unlike the other's.
std::vector<std::string> side_labels();

// The same for what is launched while this lives.
class LaunchLabels {
public:
  LaunchLabels();
  ~LaunchLabels();
  LaunchLabels(const LaunchLabels&) = delete;
  LaunchLabels& operator=(const LaunchLabels&) = delete;

  std::vector<std::string> all() const;
};

} // namespace cuport::bench
