#include "verify/names/arguments.h"

#include <algorithm>

namespace cuport::names {

std::optional<std::string> adopt_nvcc_arguments(std::vector<recording::Bytes>& arguments,
                                                const module::Kernel& kernel) {
  constexpr std::uint64_t kLargestArgument = 1 << 16;
  for (const module::NvccLayout& layout : kernel.nvcc_layouts) {
    if (layout.size > kLargestArgument || layout.parameter >= arguments.size() ||
        arguments[layout.parameter].size() != layout.nvcc_size)
      return "nvcc has laid out the lambda in argument " + std::to_string(layout.parameter + 1) +
             " in a way that cuport does not know; list its captures, or use the CPU reference";
    recording::Bytes& argument = arguments[layout.parameter];
    recording::Bytes adopted(layout.size);
    for (const auto& [from, to, size] : layout.moves)
      std::copy_n(argument.begin() + from, size, adopted.begin() + to);
    argument = std::move(adopted);
  }
  return std::nullopt;
}

} // namespace cuport::names
