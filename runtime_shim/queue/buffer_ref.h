// Memory as a command names it: by its buffer, or by its address if it is bare SVM (see svm.h).
#pragma once

#include "runtime_shim/opencl/opencl.h"

#include <cstddef>

namespace cuport::runtime {

class BareBlock {
public:
  virtual std::byte* start() const = 0;
  virtual cl_mem buffer() = 0; // Made at the first call.

protected:
  ~BareBlock() = default;
};

// It owns nothing.
class BufferRef {
public:
  BufferRef(cl_mem buffer = nullptr) : buffer_(buffer) {}
  explicit BufferRef(BareBlock& bare) : bare_(&bare) {}

  cl_mem handle() const { return bare_ ? bare_->buffer() : buffer_; }
  std::byte* bare_address() const { return bare_ ? bare_->start() : nullptr; }
  explicit operator bool() const { return buffer_ || bare_; }
  bool operator==(const BufferRef&) const = default;

private:
  cl_mem buffer_ = nullptr;
  BareBlock* bare_ = nullptr;
};

} // namespace cuport::runtime
