// Compares what a replayed launch printed with what the original printed.
//
// Threads print in any order, and one call may print part of a line. So the original's text must be
// made of exactly the translation's messages, in some order. Where the translation printed a
// floating-point number, the original may have any that is within the tolerance; where it printed
// an address, any other.
#pragma once

#include "runtime_shim/include/cuport/tools/log_message.h"
#include "verify/compare/layout/scalar.h"
#include "verify/recording/recording.h"

#include <functional>

namespace cuport::replay {

using Messages = std::vector<log::Message>;

struct PrintedVerdict {
  std::string difference; // For people, as is the next. Both are empty if the two agree.
  std::string obstacle;   // Why it cannot be told.
};

struct PrintingKernel {
  compare::Rule rule;
  std::function<bool()> may_depend_on_order; // It has atomics, or reads the clock.
  // What the translator's own kernel prints, and then what it prints when it rounds otherwise. It
  // is asked only if numbers differ.
  std::function<std::vector<Messages>()> rounded_otherwise;
};

PrintedVerdict compare_printed(const recording::Launch& launch, const Messages& got,
                               const PrintingKernel& kernel);

} // namespace cuport::replay
