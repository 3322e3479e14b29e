#include "verify/replay/function_numbers.h"

#include <algorithm>

namespace cuport::replay {

bool holds_any(const std::vector<recording::Contents>& memory,
               const std::vector<std::uint64_t>& numbers) {
  for (const std::uint64_t& number : numbers)
    for (const recording::Contents& contents : memory)
      for (const recording::ChunkPointer& chunk : contents.chunks)
        if (!std::ranges::search(chunk->bytes(), std::as_bytes(std::span(&number, 1))).empty())
          return true;
  return false;
}

} // namespace cuport::replay
