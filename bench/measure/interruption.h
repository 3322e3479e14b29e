// Lets a long run end in good order. While this lives, the signals that would end the process wait
// instead; the run notices, saves what it has, and the signal then takes its course.
//
// Children inherit the mask, so a Ctrl-C that reaches a worker too does not look like a crash.
#pragma once

#include "support/descriptor.h"

#include <csignal>

namespace cuport::bench {

struct Interrupted {};

class Interruption {
public:
  Interruption();
  ~Interruption(); // Ends the process if a signal is waiting.
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  bool has_come() const;
  int descriptor() const { return waiting_.number(); } // Readable once it has.

private:
  sigset_t before_;
  support::Descriptor waiting_;
};

} // namespace cuport::bench
