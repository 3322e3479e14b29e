#include "verify/replay/function_numbers.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace cuport::replay {

// Each is a line such as "#define add_address 7675357953391836627UL".
std::vector<std::uint64_t> function_numbers_of(const module::Kernel& kernel) {
  std::vector<std::uint64_t> numbers;
  std::istringstream lines(kernel.forms.back().preamble);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#define ") || line.find("_address") == std::string::npos) continue;
    const std::uint64_t number = std::strtoull(&line[line.rfind(' ')], nullptr, 10);
    if (number >> 32 != 0) numbers.push_back(number);
  }
  return numbers;
}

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
