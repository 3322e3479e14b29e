// The host side of one CUDA source as files for the host compiler, which live as long as this does.
// Messages, __FILE__ and debug information name the user's own files and lines.
#pragma once

#include "cli/cc/system.h"
#include "translator/host/host_side.h"

namespace cuport::driver {

class HostSource {
public:
  HostSource(const host::HostSide& side, const host::DeviceCode& code);

  const std::string& path() const { return paths_.front(); }

private:
  ScratchFiles scratch_;
  Words paths_;
};

} // namespace cuport::driver
