// Lets libraries (cuBLAS, textures) and tools do OpenCL work on a CUDA program's memory and
// streams.
//
//   interop::Work work(stream);
//   const interop::BufferView x = work.buffer(pointer, bytes);
//   cl_kernel kernel = work.kernel(source, options, "scale");
//   ... clSetKernelArg, and clEnqueueNDRangeKernel on work.queue() ...
//
// Everything here throws runtime::Error, and may be called from any thread. Allocation, copies and
// events need nothing special: use the C API.
#pragma once

#include "runtime_shim/base/error.h"
#include "runtime_shim/base/lock.h"
#include "runtime_shim/device/capabilities.h"
#include "runtime_shim/opencl/opencl.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace cuport::runtime {
class Stream;
} // namespace cuport::runtime

namespace cuport::interop {

// The calling thread's current device.
const runtime::Capabilities& capabilities();

cl_context context();

// As Work::state, for the current device. Hold the runtime's lock while you use it.
std::shared_ptr<void>& state_slot(const void* key);
template <class T> inline char state_key = 0;
template <class T> T& made_in(std::shared_ptr<void>& slot) {
  if (!slot) slot = std::make_shared<T>();
  return *static_cast<T*>(slot.get());
}
template <class T> T& state() { return made_in<T>(state_slot(&state_key<T>)); }

// Builds for the current device through the cache on disk, as Work::kernel does, but without the
// runtime's lock, so that threads can build side by side.
runtime::ClProgram build(std::string_view source, const std::string& options);

// Device memory as OpenCL names it. The offset, in bytes, is often not zero even at the start of an
// allocation: small allocations share a buffer.
struct BufferView {
  cl_mem memory = nullptr;
  std::size_t offset = 0;
};

// Host memory may be copied for a Work, and only what may have been written is copied back.
enum class Use : std::uint8_t { Any, ReadOnly };

// One piece of work in a stream. It holds the runtime's lock while it lives, so keep it short. The
// C API may be called meanwhile.
class Work {
public:
  // Orders what follows against the default stream. A null stream is the legacy default stream.
  explicit Work(cudaStream_t stream);
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  ~Work(); // Submits what was enqueued.

  const runtime::Capabilities& capabilities() const;
  cl_context context() const;
  cl_command_queue queue() const; // In order, with profiling.

  // Makes device, managed or pinned memory ready for commands in queue(). Throws
  // cudaErrorInvalidValue unless all the bytes lie in one allocation that this device can reach.
  BufferView buffer(const void* pointer, std::size_t bytes, Use use = Use::Any);

  // Memory of undefined content, good for the commands of this Work, or none if there is no room.
  // Each stream keeps one for reuse, so ask once and divide it. Its offset is zero.
  std::optional<BufferView> scratch(std::size_t bytes);

  // Builds once, through the caches in memory and on disk, with -w and the vendor's macro added to
  // the options. The device owns the kernel, and the lock makes setting its arguments safe. Each
  // call hashes the source. Throws cudaErrorNoKernelImageForDevice with the build log.
  cl_kernel kernel(std::string_view source, const std::string& options, const char* entry);

  // Call before something that may build kernels by other means. As with kernel(), the time for
  // which the device then idles is left out of the time between events.
  void begin_build();
  // Call after it. If the driver may go on building until a command starts, give that command.
  void end_build(cl_event first_command = nullptr);

  // State of a library's own for this device, which cudaDeviceReset destroys.
  template <class T> T& state() { return made_in<T>(state_slot(&state_key<T>)); }

private:
  struct Progress;

  std::shared_ptr<void>& state_slot(const void* key);

  runtime::Lock lock_;
  std::shared_ptr<runtime::Stream> stream_;
  std::unique_ptr<Progress> progress_;
};

} // namespace cuport::interop
