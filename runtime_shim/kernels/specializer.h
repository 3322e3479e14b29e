// CUPORT_SPECIALIZE: decides what a launch may fix in its kernel.
//
// The answer is worked out afresh from each launch's own arguments, and a variant runs only if it
// was built for exactly that answer. That is the guard. History only steers: what has changed once
// is never fixed again, so a kernel soon settles on a few variants.
#pragma once

#include "runtime_shim/kernels/variant.h"

#include <optional>
#include <span>

namespace cuport::runtime {

// What one parameter of a launch holds.
struct ArgumentFacts {
  std::uint64_t bits = 0;           // Of an integer or a pointer.
  const void* allocation = nullptr; // Identifies the one that a pointer lies in, if any.
};

class Specializer {
public:
  static constexpr std::size_t kMostVariants = 8;
  static constexpr std::size_t kHotThreads = 1024; // Launched so far, with this launch.

  Specialization choose(const module::Kernel& kernel, const module::Form& form,
                        std::span<const ArgumentFacts> arguments, const Shape& grid,
                        const Shape& block, std::size_t hot_threads = kHotThreads);
  // Whether choose() would give its last answer again, and learn nothing.
  bool would_repeat(std::span<const ArgumentFacts> arguments, const Shape& grid,
                    const Shape& block) const;
  // The same, where the pointers are known to be as in a launch for which that held.
  bool would_repeat_numbers(std::span<const ArgumentFacts> arguments, const Shape& grid,
                            const Shape& block) const;

private:
  void observe(const module::Form& form, std::span<const ArgumentFacts> arguments,
               const Shape& grid, const Shape& block);

  std::size_t threads_ = 0;
  // The first launch's, and none once it has differed.
  std::optional<Shape> grid_, block_;
  std::vector<std::optional<std::uint64_t>> integers_;
  std::vector<std::uint32_t> aligned_; // The pointers that have always been.
  // The last launch's pointers, by their places among the parameters.
  std::vector<std::pair<std::uint32_t, ArgumentFacts>> pointers_;
};

} // namespace cuport::runtime
