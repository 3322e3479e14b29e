// Catches what NVIDIA's driver prints for a kernel, which it writes to standard output when the
// device is next waited for. The text is then passed on, so the program's output stays whole.
#pragma once

#include "support/descriptor.h"

#include <optional>

namespace cuport::cuda {

class OutputTap {
public:
  OutputTap();
  ~OutputTap() { close(); }
  OutputTap(const OutputTap&) = delete;
  OutputTap& operator=(const OutputTap&) = delete;

  // Nothing if the output could not be caught, or if this has been called before.
  std::optional<std::string> close();

private:
  support::Descriptor real_, caught_;
};

} // namespace cuport::cuda
