// Moves the floating-point inputs of a launch in their last places, the same way on every machine.
#pragma once

#include "verify/compare/layout/layout.h"

namespace cuport::compare {

struct Perturbation {
  enum class Kind : std::uint8_t {
    // Each value by up to an eighth of the tolerance, wherever it lies.
    Everything,
    // By one unit in the last place. Equal values stay equal and round ones stay put, so a
    // comparison that is exact in the original stays so.
    Inexact,
    // The same values, by up to the tolerance. One unit may be lost in the first sum that they
    // enter.
    InexactFar,
  };

  const Rule& rule;
  Kind kind;
  unsigned seed;
  double largest = 0; // Of the magnitudes that were seen.

  // `bytes` start at `offset` in the memory.
  void apply(const Layout& layout, std::uint64_t offset, std::span<std::byte> bytes);

private:
  static constexpr double kShare = 8;

  void move(Format format, std::uint64_t offset, std::span<std::byte> bytes);
};

} // namespace cuport::compare
