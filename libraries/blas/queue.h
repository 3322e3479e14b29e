// Where BLAS work goes: a CUDA program's stream, or a bare OpenCL queue in the tuner and the tests.
#pragma once

#include "runtime_shim/interop/devices.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace cuport::blas {

using Index = std::int64_t;

constexpr Index divide_up(Index count, Index unit) { return (count + unit - 1) / unit; }
constexpr Index round_up(Index count, Index unit) { return divide_up(count, unit) * unit; }

// OpenCL C and the options to build it with.
struct Program {
  std::string_view source;
  std::string options;

  bool operator==(const Program&) const = default;
};

// Appends " -Dname=value".
inline void define(std::string& options, const std::string& name, Index value) {
  options += " -D" + name + "=" + std::to_string(value);
}

using Temporary = std::shared_ptr<std::remove_pointer_t<cl_mem>>;

constexpr Index kCounters = 4096;

// Memory for Queue::counters(), or none.
inline runtime::ClMemory make_counters(cl_context context, cl_command_queue queue) {
  const cl_int zero = 0;
  const std::size_t bytes = kCounters * sizeof zero;
  runtime::ClMemory memory(clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
  if (!memory || clEnqueueFillBuffer(queue, memory.get(), &zero, sizeof zero, 0, bytes, 0, nullptr,
                                     nullptr) != CL_SUCCESS)
    return {};
  return memory;
}

class Queue {
public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  virtual const runtime::Capabilities& device() const = 0;
  virtual cl_context context() const = 0;
  virtual cl_command_queue handle() const = 0; // In order.
  // Builds once. The kernel lasts as long as the device's context.
  virtual cl_kernel kernel(const Program& program, const char* entry) = 0;
  // Memory of undefined content, or null if there is no room. Asking again may replace it.
  virtual cl_mem scratch(std::size_t bytes) = 0;
  // The same, but apart from the scratch. It may be let go as soon as its commands are enqueued.
  virtual Temporary temporary(std::size_t /*bytes*/) { return nullptr; }
  // kCounters ints that are zero, and that each kernel must leave so. Null if there is no room.
  virtual cl_mem counters() { return nullptr; }
  // These surround a call that builds kernels by other means.
  virtual void begin_build() {}
  virtual void end_build() {}

  // The arguments before `kFirst` have been set.
  template <cl_uint kFirst = 0, class... Arguments>
  void launch(cl_kernel kernel, Index groups, std::size_t group_size,
              const Arguments&... arguments) const {
    [[maybe_unused]] cl_uint index = kFirst;
    (runtime::check(clSetKernelArg(kernel, index++, sizeof arguments, &arguments),
                    "pass an argument to a BLAS kernel"),
     ...);
    const std::size_t items = groups * group_size;
    runtime::check(clEnqueueNDRangeKernel(handle(), kernel, 1, nullptr, &items, &group_size, 0,
                                          nullptr, nullptr),
                   "start a BLAS kernel");
  }
};

} // namespace cuport::blas
