// A CUDA stream as the queue for one call.
#pragma once

#include "libraries/blas/queue.h"
#include "runtime_shim/interop/interop.h"

namespace cuport::blas {

// Device memory as OpenCL names it. The offset counts elements.
struct Array {
  cl_mem memory = nullptr;
  Index offset = 0;
};

class StreamQueue final : public Queue {
public:
  explicit StreamQueue(cudaStream_t stream) : work_(stream) {}

  const runtime::Capabilities& device() const override { return work_.capabilities(); }
  cl_command_queue handle() const override { return work_.queue(); }
  cl_kernel kernel(const Program& program, const char* entry) override {
    return work_.kernel(program.source, program.options, entry);
  }
  cl_mem scratch(std::size_t bytes) override {
    return work_.scratch(bytes).value_or(interop::BufferView()).memory;
  }
  void begin_build() override { work_.begin_build(); }
  void end_build() override { work_.end_build(); }

  interop::Work& work() { return work_; }

  // Throws unless all `count` elements lie in one allocation. Through a const pointer they are only
  // read.
  template <class T> Array array(T* first, Index count) {
    runtime::require(reinterpret_cast<std::uintptr_t>(first) % sizeof(T) == 0);
    const interop::BufferView view = work_.buffer(
        first, count * sizeof(T), std::is_const_v<T> ? interop::Use::ReadOnly : interop::Use::Any);
    return {view.memory, static_cast<Index>(view.offset / sizeof(T))};
  }

private:
  interop::Work work_;
};

} // namespace cuport::blas
