// Runs, checks and times a kernel that computes one output for each index.
#pragma once

#include "result.h"

// `launch` takes the output array. `is_right` takes an index and its value, and is asked about some
// thousands of indices spread over the whole array, so that the host's time stays small.
template <class T, class Launch, class IsRight>
void time_workload(const char* name, size_t outputs, Launch launch, IsRight is_right) {
  constexpr int kRuns = 9;
  constexpr size_t kSamples = 4096;
  DeviceArray<T> out(outputs);
  out.poison();
  launch(out.data());
  const double time = device_milliseconds(kRuns, [&] { launch(out.data()); });

  const std::vector<T> values = out.download();
  bool right = is_right(outputs - 1, values.back());
  const size_t step = (outputs / kSamples) | 1; // Odd, so that it meets every lane.
  for (size_t i = 0; i < outputs; i += step) right = right && is_right(i, values[i]);
  print_result(name, right, time);
}
