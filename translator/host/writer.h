// Writes the host side of a source, from the parse that translates its kernels.
//
//   host::Writer writer(source);
//   translate(source, options, writer.observer());
//   std::optional<HostSide> side = writer.finish();
//
// Most sources read the same on both sides once their device code is gone, and are parsed once.
// One whose remaining text tests __CUDA_ARCH__ is parsed again, as the host sees it.
#pragma once

#include "translator/frontend/parse_device.h"
#include "translator/host/host_side.h"

#include <memory>

namespace cuport::host {

class Writer {
public:
  // With `keeps_lines`, every line keeps its number, and device code leaves empty lines behind.
  explicit Writer(const frontend::SourceOptions& source, bool keeps_lines = true);
  ~Writer();

  frontend::DeviceObserver observer();

  // Call it if the translation has succeeded. Empty after errors, which are on standard error.
  std::optional<HostSide> finish();

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace cuport::host
