#include "support/draft.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <random>

namespace cuport::support {

// Machines that share a folder may have the same process ids.
Draft::Draft(std::string target)
    : target_(std::move(target)),
      path_(target_.substr(0, target_.rfind('/') + 1) + ".cuport-" + std::to_string(getpid()) +
            "-" + std::to_string(std::random_device()())) {}

Draft::~Draft() { unlink(path_.c_str()); }

Descriptor Draft::create(mode_t mode) const {
  Descriptor file(open(path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
  if (!file) throw_errno("cannot write '" + target_ + "'");
  return file;
}

void Draft::keep() const {
  if (std::rename(path_.c_str(), target_.c_str()) != 0)
    throw_errno("cannot write '" + target_ + "'");
}

} // namespace cuport::support
