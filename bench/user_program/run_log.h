// Reads what a timed program wrote. runtime_shim/include/cuport/tools/timing_log.h describes the
// text.
#pragma once

#include "bench/results/results.h"
#include "runtime_shim/include/cuport/tools/timing_log.h"

namespace cuport::bench {

// The sum over all the processes of one run.
struct RunLog {
  int processes = 0; // That used a device.
  timing::Totals totals;
  Device device;       // Only the CUDA side says.
  std::string problem; // If this is not empty, the totals are not to be believed.

  bool has_work() const;
  std::set<std::string> labels() const; // What is not like for like in the whole run.
};

// From what CUDA's driver says of a card.
Device cuda_device(std::string_view name, std::string_view uuid, std::string_view address,
                   int processors, std::uint64_t bytes, std::uint64_t version);

// Text that makes no sense becomes a problem too.
RunLog parse_run_log(std::string_view text);

} // namespace cuport::bench
