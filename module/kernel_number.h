// The number that stands for a kernel where device code takes its address, or launches it.
#pragma once

#include "module/encoding.h"
#include "module/module.h"

namespace cuport::module {

// `source_file` is empty for a kernel that other files can name.
inline std::uint64_t kernel_number(const std::string& symbol, const std::string& source_file) {
  const std::string name = source_file + symbol;
  return XXH3_64bits(name.data(), name.size()) | 1;
}

inline const Kernel* numbered_kernel(const Module& module, std::uint64_t number) {
  for (const Kernel& kernel : module.kernels)
    if (number == kernel_number(kernel.symbol, "") ||
        number == kernel_number(kernel.symbol, module.source_file))
      return &kernel;
  return nullptr;
}

} // namespace cuport::module
