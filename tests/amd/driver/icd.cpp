// What the OpenCL loader sees of the driver.
#include "tests/amd/driver/device.h"
#include "tests/amd/driver/queue.h"

#include <mutex>

namespace gfx {

cl_icd_dispatch calls;

namespace {

void start_driver() {
  void (*const missing)() = [] { die("UNSUPPORTED: an OpenCL call that this driver lacks"); };
  for (size_t at = 0; at < sizeof calls; at += sizeof missing)
    std::memcpy(reinterpret_cast<char*>(&calls) + at, &missing, sizeof missing);
  add_device_calls();
  add_queue_calls();
  add_memory_calls();
  add_program_calls();
  add_kernel_calls();
  // A kernel that nobody waited for must end before the disassembler is destroyed.
  std::atexit(drain_queues);
}

cl_int platform_ids(cl_uint, cl_platform_id* ids, cl_uint* count) {
  if (ids) *ids = &the_platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

} // namespace
} // namespace gfx

extern "C" [[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
  static std::once_flag once;
  std::call_once(once, gfx::start_driver);
  const std::string wanted = name;
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(gfx::platform_ids);
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(gfx::calls.clGetPlatformInfo);
  return nullptr;
}
