// Turns a kernel's launch into an NDRange, building what it needs first.
#pragma once

#include "runtime_shim/kernels/variant.h"

#include <driver_types.h>

namespace cuport::runtime {

struct LaunchShape {
  Shape grid, block;
  std::size_t dynamic_shared = 0;
};

constexpr Shape kLargestGrid{0x7FFFFFFF, 65535, 65535};
constexpr Shape kLargestBlock{1024, 1024, 64};

// What a benchmark says of a form that pays for imitating CUDA's rules. Null for other forms.
const char* emulation_label(const module::Kernel& kernel, const module::Form& form);

// A launch that CUDA would have run and we cannot also makes the process fail at exit.
void launch(const void* stub, const LaunchShape& shape, void** arguments, cudaStream_t stream);

} // namespace cuport::runtime
