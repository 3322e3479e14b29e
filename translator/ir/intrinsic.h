// The parts of CUDA's execution model that the translator's own passes lower.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cuport::ir {

enum class Intrinsic : std::uint8_t {
  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  Lane,
  Exit,
  Barrier,
  BarrierCount,
  Yield, // Lets the other threads of the block run, in a loop that waits for them.
  // Whether the operand holds for any of the threads that must go round a loop together.
  AnyInBlock,
  AnyInWarp,
  // Whichever lanes of a warp are together take part in these two.
  Converge, // Only keeps them in step.
  ActiveMask,
  SyncWarp,
  Ballot,
  MatchAny,
  Shuffle,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
};

struct IntrinsicTraits {
  enum Flag : std::uint8_t {
    kHasAxis = 1,   // One of the four built-in variables that have x, y and z.
    kSync = 2,      // Synchronises threads.
    kBarrier = 4,   // Waits for the whole block, as the source asks.
    kWarp = 8,      // The lanes of one warp take part.
    kLaneMask = 16, // The first operand is the mask of those lanes.
    kShuffle = 32,  // The other operands are the value, the lane and the width.
  };

  Intrinsic which;
  std::string_view name; // By which cuport's headers declare it.
  unsigned operands;     // Without an active flag.
  unsigned flags;
};

const IntrinsicTraits& traits_of(Intrinsic intrinsic);
std::optional<Intrinsic> intrinsic_named(std::string_view name);

} // namespace cuport::ir
