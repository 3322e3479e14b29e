#include "verify/cuda/output_tap.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>

namespace cuport::cuda {

OutputTap::OutputTap()
    : real_(fcntl(fileno(stdout), F_DUPFD_CLOEXEC, 3)),
      caught_(memfd_create("cuport-printed", MFD_CLOEXEC)) {
  std::fflush(stdout);
  if (!real_ || !caught_ || dup2(caught_.number(), fileno(stdout)) < 0) real_ = {};
}

std::optional<std::string> OutputTap::close() {
  const support::Descriptor real = std::move(real_);
  if (!real) return std::nullopt;
  std::fflush(stdout);
  dup2(real.number(), fileno(stdout));
  try {
    std::string text = caught_.read_from_start("what a kernel printed");
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
    return text;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

} // namespace cuport::cuda
