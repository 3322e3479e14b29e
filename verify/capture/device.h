// What the recorder needs from a reference: its memory, and a way to wait for it.
//
// The CPU reference and the recorder for real CUDA each implement this. It is called only for
// launches that are recorded, on the launching thread, and never from two threads at once.
#pragma once

#include "verify/recording/recording.h"

#include <functional>
#include <stdexcept>

namespace cuport::capture {

// From a Device: this launch cannot be recorded, for the reason given. Any other exception is a
// failure of the whole run.
class Unrecordable : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

// Memory that is looked up by address. Listing it all for each launch would take quadratic time.
struct Heap {
  // The allocations that hold an address from `first` to `last`.
  std::function<std::vector<recording::Allocation>(std::uint64_t first, std::uint64_t last)>
      between;
  std::uint64_t lowest = 0, highest = 0;
  std::uint64_t bytes = 0;
};

// All that is alive. The recorder picks what a launch can reach.
struct Inventory {
  // Arrays and variables among them, in any order. Of two that overlap the first counts, and these
  // come before the heap's.
  std::vector<recording::Allocation> allocations;
  // Objects, and the bound references that the kernel may name.
  std::vector<recording::Texture> textures;
  // The addresses of the variables that the kernel may name: those of its source will do.
  std::vector<std::uint64_t> roots;
  Heap heap;
  std::vector<std::uint64_t> managed_variables; // Those of the roots that the host can reach too.
};

class Memory {
public:
  virtual ~Memory() = default;

  // An allocation is read from its start on, in pieces. Memory of the kind Host is not asked for.
  virtual void read(const recording::Allocation& from, std::uint64_t offset,
                    std::span<std::byte> to) = 0;
  // Puts back what a launch has changed, for a rerun. The bytes are in place when this returns.
  virtual void write(const recording::Allocation& to, std::uint64_t offset,
                     std::span<const std::byte> from) = 0;
};

class Device : public Memory {
public:
  virtual recording::Reference describe() = 0; // Must not throw.
  // Waits for all work so far. Throws if some of it has faulted.
  virtual void synchronize() = 0;
  virtual Inventory inventory(const recording::Callee& callee,
                              const std::vector<recording::Bytes>& arguments) = 0;

  // Whether host code may be using it while a launch is recorded. Then it is never written.
  virtual bool is_shared_with_host(const recording::Allocation& allocation) = 0;
  // Device memory for the recorder's own use, whose address is that of the pointer.
  virtual std::shared_ptr<void> allocate_scratch(std::uint64_t size) = 0;
};

} // namespace cuport::capture
