// Runs a CUDA kernel that was compiled as plain C++, with one fiber for each thread.
//
// It follows CUDA's documented rules and knows nothing of the translator.
#pragma once

#include <cstdint>

namespace cuport::property {

struct Coordinates {
  std::uint32_t x, y;
};
extern Coordinates thread_index, block_index, block_size;

enum class Meeting : std::uint8_t { Barrier, Sync, Ballot, Match, Shuffle };

// Waits for the other threads. `detail` is the lane that a shuffle reads.
std::uint32_t meet(Meeting kind, std::uint32_t mask, std::uint32_t value, std::uint32_t detail = 0);
std::uint32_t lane();
// Lets the other threads run, and waits for none.
void give_way();

using Kernel = void (*)(const std::uint32_t*, std::uint32_t*, std::uint32_t);
bool add_kernel(std::uint32_t seed, Kernel kernel);

} // namespace cuport::property
