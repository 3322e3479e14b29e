// Lets libraries and tools do OpenCL work on a CUDA program's memory and streams.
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
#include "runtime_shim/include/cuport/tools/reference.h"
#include "runtime_shim/interop/program_text.h"
#include "runtime_shim/opencl/opencl.h"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuport::runtime {
class Queue;
} // namespace cuport::runtime

namespace cuport::interop {

// The calling thread's current device.
const runtime::Capabilities& capabilities();
// Whether kernels for that device are built before a program's clocks can see it.
bool builds_ahead();
// Builds those that the current device lacks for Work::kernel(), on all processors. The first call
// adds those that earlier runs of the program had to build at a call. It touches no stream.
void build_ahead(const std::vector<ProgramText>& foreseen);

// Runs one routine of a library as a command of the stream. The body owns its arguments, and puts
// its work in the stream that it is given. The command keeps the memory behind `pointers` alive.
// The CPU reference takes the call in place of the body, and its status is returned. Otherwise the
// result is 0. A graph may run the command much later, so the call's arguments must be the body's.
int run(cudaStream_t stream, const reference::RoutineCall& call,
        std::span<const void* const> pointers, std::function<void(cudaStream_t)> body);

template <class T> inline char state_key = 0;
template <class T> T& filled(std::shared_ptr<void>& slot) {
  if (!slot) slot = std::make_shared<T>();
  return *static_cast<T*>(slot.get());
}
std::shared_ptr<void>& state_slot(const void* key);
// Work::state() of the current device, under the runtime's lock. A Work that is building may be in
// the middle of changing it.
template <class T> T& state() { return filled<T>(state_slot(&state_key<T>)); }

// Tells a benchmark that the routine now running is not like for like.
void label(const char* text);
// Call before loading a library that links OpenCL itself, so that its commands are timed too.
void watch_other_libraries();

// Device memory as OpenCL names it. The offset, in bytes, is often not zero even at the start of an
// allocation: small allocations share a buffer.
struct BufferView {
  cl_mem memory = nullptr;
  std::size_t offset = 0;
};

// Host memory may be copied for a Work, and only what may have been written is copied back.
enum class Use : std::uint8_t { Any, ReadOnly };

// One piece of work in a stream. It holds the runtime's lock while it lives, so keep it short. The
// C API may be called meanwhile. While it builds, launches go on, but no other Work begins.
class Work {
public:
  // Orders what follows against the default stream. A null stream is the legacy default stream.
  explicit Work(cudaStream_t stream);
  Work(const Work&) = delete;
  Work& operator=(const Work&) = delete;
  ~Work(); // Submits what was enqueued.

  const runtime::Capabilities& capabilities() const;
  cl_context context() const;
  cl_command_queue queue() const; // In order. Another Work may get another.

  // Makes device, managed or pinned memory ready for commands in queue(). Throws
  // cudaErrorInvalidValue unless all the bytes lie in one allocation that this device can reach.
  BufferView buffer(const void* pointer, std::size_t bytes, Use use = Use::Any);

  // The same for a kernel that takes an address as a number, where takes_addresses(). The driver
  // looks up each buffer of a launch, but no number.
  std::uintptr_t address(const void* pointer, std::size_t bytes, Use use = Use::Any);
  bool takes_addresses() const;
  // Memory of the host's that such a kernel can write to, or null.
  std::shared_ptr<void> pinned(std::size_t bytes);

  // Memory of undefined content, good for the commands of this Work, or none if there is no room.
  // Each stream keeps one for reuse, so ask once and divide it. Its offset is zero.
  std::optional<BufferView> scratch(std::size_t bytes);

  // Builds once, through the caches in memory and on disk, with -w and the vendor's macro added to
  // the options. The device owns the kernel, and the lock makes setting its arguments safe. Each
  // call compares the source. Throws cudaErrorNoKernelImageForDevice with the build log.
  cl_kernel kernel(std::string_view source, const std::string& options, const char* entry);

  // Says, at its end, that it has enqueued only kernels, which some drivers start without a flush.
  void note_only_kernels();

  // Whether kernels can follow pointers that are stored in memory.
  bool has_addresses() const;
  // Lets the kernel follow such pointers to any memory of this device. Call it before each launch.
  void reach_all_memory(cl_kernel kernel);

  // Call before something that may build kernels by other means. As with kernel(), the lock is
  // given up, and the time for which the device then idles is left out of the time between events.
  // Use only OpenCL until end_build().
  void begin_build();
  // Call after it. If the driver may go on building until a command starts, give that command.
  void end_build(cl_event first_command = nullptr);

  // State of a library's own for this device, which cudaDeviceReset destroys.
  template <class T> T& state() { return filled<T>(state_slot(&state_key<T>)); }

private:
  struct Progress;

  std::shared_ptr<void>& state_slot(const void* key);

  runtime::Lock lock_;
  std::shared_ptr<runtime::Queue> queue_;
  std::unique_ptr<Progress> progress_;
};

} // namespace cuport::interop
