#include "verify/replay/function_numbers.h"

#include <algorithm>

namespace cuport::replay {

bool names_function(const module::Module& module, const module::Kernel& kernel) {
  return std::ranges::any_of(module.function_addresses, [&](const module::FunctionAddress& each) {
    return kernel.forms.back().preamble.find(std::to_string(each.number)) != std::string::npos;
  });
}

bool holds_function(const module::Module& module, const std::vector<recording::Contents>& memory) {
  for (const module::FunctionAddress& each : module.function_addresses) {
    const auto number = std::as_bytes(std::span(&each.number, 1));
    for (const recording::Contents& contents : memory)
      for (const recording::ChunkPointer& chunk : contents.chunks)
        if (!std::ranges::search(chunk->bytes(), number).empty()) return true;
  }
  return false;
}

} // namespace cuport::replay
