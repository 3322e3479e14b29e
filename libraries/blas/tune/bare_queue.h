// A context and a queue of one's own, with no CUDA runtime behind them.
#pragma once

#include "libraries/blas/queue.h"

#include <limits>
#include <map>
#include <vector>

namespace cuport::blas {

// The device that a CUDA program would start on. Throws, with the reason, if there is none.
runtime::Capabilities default_device();

class BareQueue : public Queue {
public:
  explicit BareQueue(runtime::Capabilities device);

  const runtime::Capabilities& device() const override { return device_; }
  cl_context context() const override { return context_.get(); }
  cl_command_queue handle() const override { return queue_.get(); }
  cl_kernel kernel(const Program& program, const char* entry) override;
  cl_mem scratch(std::size_t bytes) override;
  cl_mem counters() override;

  bool is_built(const Program& program) const {
    return programs_.contains({program.source.data(), program.options});
  }
  // A failure is kept, for kernel() to throw.
  void build(const Program& program);

  // From now on there is no room for more scratch than this.
  void limit_scratch(std::size_t bytes) { scratch_limit_ = bytes; }

  runtime::ClMemory allocate(std::size_t bytes) const;
  runtime::ClMemory upload(const std::vector<float>& values) const;
  std::vector<float> download(cl_mem memory, std::size_t count) const;
  void finish() const;

private:
  struct Built {
    runtime::ClProgram program; // Null if the build failed.
    std::string log;
    std::map<std::string, runtime::ClKernel> kernels;
  };
  using Key = std::pair<const char*, std::string>;

  runtime::Capabilities device_;
  runtime::ClContext context_;
  runtime::ClQueue queue_;
  std::map<Key, Built> programs_;
  runtime::ClMemory scratch_, counters_;
  std::size_t scratch_bytes_ = 0, scratch_limit_ = std::numeric_limits<std::size_t>::max();
};

} // namespace cuport::blas
