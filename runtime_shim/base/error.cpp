#include "runtime_shim/base/error.h"

#include "runtime_shim/opencl/opencl.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace cuport::runtime {

void throw_opencl_error(int status, const char* action) {
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
    throw Error(cudaErrorMemoryAllocation);
  throw Error(cudaErrorUnknown, std::string("OpenCL could not ") + action + " (status " +
                                    std::to_string(status) + ")");
}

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
