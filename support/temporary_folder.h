// A private folder under TMPDIR, which goes away with this object or when a signal ends the
// process.
#pragma once

#include "support/on_signal.h"

namespace cuport::support {

class TemporaryFolder {
public:
  TemporaryFolder(); // Throws std::system_error.
  ~TemporaryFolder();

  const std::string& path() const { return path_; } // Absolute.
  std::string file(const std::string& name) const { return path_ + "/" + name; }

private:
  std::string path_;
  OnSignal removal_;
};

} // namespace cuport::support
