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

// The same for a kernel that can take an address. It is that if there is no memory, and otherwise
// an offset in bytes.
struct Location {
  cl_mem memory = nullptr;
  Index at = 0;
};

class StreamQueue final : public Queue {
public:
  explicit StreamQueue(cudaStream_t stream) : work_(stream) {}
  ~StreamQueue() override;

  const runtime::Capabilities& device() const override { return work_.capabilities(); }
  cl_context context() const override { return work_.context(); }
  cl_command_queue handle() const override { return work_.queue(); }
  cl_kernel kernel(const Program& program, const char* entry) override {
    return work_.kernel(program.source, program.options, entry);
  }
  cl_mem scratch(std::size_t bytes) override;
  // The scratch, for the rest of the call. Whoever asks for it after that gets a temporary.
  cl_mem keep_scratch(std::size_t bytes);
  Temporary temporary(std::size_t bytes) override;
  cl_mem counters() override;
  void begin_build() override { work_.begin_build(); }
  void end_build() override { work_.end_build(); }

  // Room for what a reduction hands to the host. It is the calling thread's own, so it stays as it
  // is while that waits.
  static constexpr std::size_t kBytesOfResults = 32 << 10;
  struct Results {
    runtime::ClMemory on_device;
    std::shared_ptr<void> on_host; // Null unless a kernel can write to it by its address.
  };
  const Results& results();

  interop::Work& work() { return work_; }

  // Throws unless all `count` elements of that size lie in one allocation.
  Array array(const void* first, Index count, Index size, bool is_written) {
    runtime::require(reinterpret_cast<std::uintptr_t>(first) % size == 0);
    const interop::BufferView view = work_.buffer(first, count * size, use_of(is_written));
    return {view.memory, static_cast<Index>(view.offset) / size};
  }
  Location locate(const void* first, Index count, Index size, bool is_written) {
    if (!work_.takes_addresses()) {
      const Array found = array(first, count, size, is_written);
      return {found.memory, found.offset * size};
    }
    runtime::require(reinterpret_cast<std::uintptr_t>(first) % size == 0);
    return {nullptr, static_cast<Index>(work_.address(first, count * size, use_of(is_written)))};
  }

private:
  static interop::Use use_of(bool is_written) {
    return is_written ? interop::Use::Any : interop::Use::ReadOnly;
  }

  struct Spares;

  interop::Work work_;
  Spares* spares_ = nullptr; // Once a temporary has been asked for.
  bool is_scratch_kept_ = false;
  Temporary second_scratch_;
};

} // namespace cuport::blas
