// A launch's memory as reruns see it, where a host thread may be using some of that memory.
//
// To put such memory back for a rerun would undo the thread's writes, and show it old values. So it
// is copied to scratch memory, and every word that points into it is moved there, as reach.h finds
// pointers. Reading through this moves them back, so that results look as if nothing had moved.
#pragma once

#include "verify/capture/device.h"

namespace cuport::capture {

class PrivateCopy : public Memory {
public:
  // Nothing is copied yet.
  PrivateCopy(Device& device, const std::vector<recording::Region>& regions);

  bool is_needed() const { return !blocks_.empty(); }
  bool holds(const recording::Allocation& allocation) const;

  void allocate();

  // The rest is for after that. This makes the copy, and moves the pointers into it, from what the
  // regions held before the launch.
  void fill();
  std::uint64_t moved(std::uint64_t word) const;
  std::uint64_t moved_back(std::uint64_t word) const;
  void move_argument(std::span<std::byte> argument) const;
  void read(const recording::Allocation& from, std::uint64_t offset,
            std::span<std::byte> to) override;
  void write(const recording::Allocation& to, std::uint64_t offset,
             std::span<const std::byte> from) override;

private:
  // Allocations that lie close together move together, so that a pointer between them may belong to
  // either.
  struct Block {
    std::uint64_t first = 0, last = 0, shift = 0;
    std::shared_ptr<void> scratch;
  };

  const Block* block_at(std::uint64_t address) const;
  recording::Allocation place_of(const recording::Allocation& allocation) const;

  Device& device_;
  const std::vector<recording::Region>& regions_;
  std::vector<bool> is_shared_;          // By region.
  std::vector<Block> blocks_;            // In order of address.
  std::vector<const Block*> by_scratch_; // In order of their copies' addresses.
};

} // namespace cuport::capture
