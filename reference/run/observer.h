// Looks on while the threads of a launch, on one core, load and store.
#pragma once

#include "reference/library/abi.h"

#include <cstdint>

namespace cuport::reference {

// Threads are numbered in the order in which their blocks start. A block takes whole warps.
struct Accessor {
  std::uint32_t thread = 0;
  std::uint32_t first_in_block = 0;
  std::uint32_t block_size = 0;

  bool is_in_block(std::uint32_t other) const { return other - first_in_block < block_size; }
  bool is_in_warp(std::uint32_t other) const { return other / 32 == thread / 32; }
};

struct Access {
  const cuport_abi::Site& site;
  std::uintptr_t address;
  std::uint64_t size;
  bool is_shared;
  Accessor by;

  bool has(cuport_abi::Word traits) const { return (site.traits & traits) != 0; }
};

class Observer {
public:
  virtual ~Observer() = default;

  // The number of the block's first thread.
  virtual std::uint32_t begin_block(std::uint32_t block_size) = 0;
  // The access follows at once.
  virtual void see(const Access& access) = 0;
  // Some lanes are let go to do the same thing, or all of them have met at a warp operation.
  virtual void step(const Accessor& /*warp*/) {}
  virtual void meet(const Accessor& /*warp*/) {}
  virtual void pass_barrier(const Accessor& block) = 0;

  virtual bool wants_lockstep() const = 0;

  // It has seen as much as it can afford, and is told nothing more.
  bool has_stopped = false;
  bool ends_launch = false; // When it stops.
};

} // namespace cuport::reference
