// The one way to replace a file whole or not at all: write beside it, then rename.
//
// It sets no signal handler, so the shim may use it inside other people's programs. Files that a
// user has named need more care, and go through OutputFile. Everything throws std::system_error.
#pragma once

#include "support/descriptor.h"

#include <sys/types.h>

namespace cuport::support {

class Draft {
public:
  explicit Draft(std::string target); // Only chooses a name, for create() or for another program.
  ~Draft();                           // Removes the draft, unless it was kept.
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::string& path() const { return path_; }
  Descriptor create(mode_t mode = 0666) const;
  void keep() const;

private:
  std::string target_, path_;
};

} // namespace cuport::support
