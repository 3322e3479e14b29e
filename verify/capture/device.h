// What the recorder needs from a reference: its memory, and a way to wait for it.
//
// The CPU reference and the recorder for real CUDA each implement this. It is called only for
// launches that are recorded, on the launching thread, and never from two threads at once.
#pragma once

#include "verify/recording/recording.h"

#include <stdexcept>

namespace cuport::capture {

// From a Device: this launch cannot be recorded, for the reason given. Any other exception is a
// failure of the whole run.
class Unrecordable : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

// All that is alive. The recorder picks what a launch can reach.
struct Inventory {
  // In any order, arrays and variables among them. They must not overlap.
  std::vector<recording::Allocation> allocations;
  // Objects, and the bound references that the kernel may name.
  std::vector<recording::Texture> textures;
  // The addresses of the variables that the kernel may name: those of its source will do.
  std::vector<std::uint64_t> roots;
};

class Device {
public:
  virtual ~Device() = default;

  virtual recording::Reference describe() = 0; // Must not throw.
  // Waits for all work so far. Throws if some of it has faulted.
  virtual void synchronize() = 0;
  virtual Inventory inventory(const recording::Callee& callee,
                              const std::vector<recording::Bytes>& arguments) = 0;
  // An allocation is read from its start on, in pieces. Memory of the kind Host is not asked for.
  virtual void read(const recording::Allocation& from, std::uint64_t offset,
                    std::span<std::byte> to) = 0;
  // Puts back what a launch has changed, for a rerun. The bytes are in place when this returns.
  virtual void write(const recording::Allocation& to, std::uint64_t offset,
                     std::span<const std::byte> from) = 0;
};

} // namespace cuport::capture
