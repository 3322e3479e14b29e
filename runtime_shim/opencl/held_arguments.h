// A kernel keeps its arguments from one launch to the next, and most launches repeat most of them.
// Comparing a value costs less than giving it to the driver again.
#pragma once

#include "runtime_shim/opencl/opencl.h"

#include <cstring>
#include <vector>

namespace cuport::runtime {

// Of one kernel. Only for plain values, since a handle may come to stand for another object, and
// only for positions that are never set in another way.
class HeldArguments {
public:
  cl_int set(cl_kernel kernel, cl_uint position, std::size_t size, const void* value) {
    if (position >= values_.size()) values_.resize(position + 1);
    std::vector<char>& held = values_[position];
    if (size != 0 && held.size() == size && std::memcmp(held.data(), value, size) == 0)
      return CL_SUCCESS;
    const cl_int status = clSetKernelArg(kernel, position, size, value);
    const char* const bytes = static_cast<const char*>(value);
    held.assign(bytes, bytes + (status == CL_SUCCESS ? size : 0));
    return status;
  }

private:
  std::vector<std::vector<char>> values_;
};

} // namespace cuport::runtime
