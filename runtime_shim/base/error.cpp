#include "runtime_shim/base/error.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace cuport::runtime {

void report(const std::string& message) {
  std::fprintf(stderr, "cuport: %s%s", message.c_str(), message.ends_with('\n') ? "" : "\n");
}

void stop_program(const std::string& cause) {
  std::fflush(stdout);
  report(cause);
  std::_Exit(1);
}

void fail_at_exit() {
  static std::once_flag once;
  std::call_once(once, [] {
    // glibc lets a handler call exit: the other handlers still run, and the new status stands.
    on_exit(
        [](int status, void* /*unused*/) {
          if (status != 0) return;
          report("exiting with status 1, because a kernel could not be run");
          std::exit(1);
        },
        nullptr);
  });
}

} // namespace cuport::runtime
