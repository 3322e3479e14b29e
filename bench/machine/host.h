// The machine that the benchmark runs on, as far as this process may use it: a container or a batch
// job often has a small share of the processors and memory that it can see.
#pragma once

#include "bench/results/results.h"

namespace cuport::bench {

double seconds_now(); // By the steady clock.

int usable_processors();
double usable_memory_bytes(); // What is free now.

Device host_device();

// Of 16 bytes. Empty if they are all zero.
std::string uuid_text(const void* bytes);

// With the version, the time, the host and the system filled in.
Results start_results(std::vector<std::string> command);

} // namespace cuport::bench
