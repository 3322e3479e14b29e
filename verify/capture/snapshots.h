// Copies of a device's memory around one launch.
#pragma once

#include "verify/capture/device.h"

#include <map>

namespace cuport::capture {

class Snapshots {
public:
  // What reruns may hold that the first run did not leave.
  static constexpr std::uint64_t kRerunBytes = std::uint64_t{256} << 20;

  explicit Snapshots(Memory& memory, std::uint64_t rerun_bytes = kRerunBytes)
      : memory_(&memory), rerun_bytes_(rerun_bytes) {}

  // Equal chunks are shared among all snapshots.
  recording::Contents take(const recording::Allocation& allocation);
  // Adds what the allocation holds now to the region's reruns.
  void take_rerun(recording::Region& region, recording::Variation variation);
  // Call before something may change memory.
  void expect_changes() { present_.clear(); }
  // Goes on with another view of the same allocations.
  void switch_to(Memory& memory) {
    memory_ = &memory;
    expect_changes();
  }
  // Makes the allocation hold `wanted`. Only what differs is written.
  void restore(const recording::Allocation& allocation, const recording::Contents& wanted);

private:
  using Piece = std::span<const std::byte>;
  template <class Visit> void each_chunk(const recording::Allocation& allocation, Visit visit);
  recording::ChunkPointer keep(Piece bytes, const recording::Hash& hash);

  Memory* memory_;
  std::uint64_t rerun_bytes_;
  recording::Bytes staging_;
  std::map<recording::Hash, recording::ChunkPointer> kept_;
  std::map<std::uint64_t, std::vector<recording::Hash>> present_; // By address, where known.
};

} // namespace cuport::capture
