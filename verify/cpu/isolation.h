// Lets every thread come first, in order to list what may win a place that threads contend for.
//
//   if (distance[v] == kNone) { distance[v] = level; parent[v] = u; }
//
// In any one order only the first thread stores a parent. So before a thread loads what a rival has
// stored in global memory, the value from before the launch is put back. The results of such a run
// mean nothing, but each value that it stores at a contested place is one that could have won.
#pragma once

#include "reference/run/observer.h"
#include "verify/cpu/shadow.h"
#include "verify/recording/recording.h"

#include <functional>

namespace cuport::reference {

class Isolation : public Observer {
public:
  // Threads may go astray in a state that no order gives, so each store must pass `may_store`.
  Isolation(std::uint64_t most_accesses, std::function<bool(std::uintptr_t)> may_store);

  std::uint32_t begin_block(std::uint32_t block_size) override;
  void see(const Access& access) override;
  void pass_barrier(const Accessor& block) override { barriers_[block.first_in_block / 32] = now_; }
  bool wants_lockstep() const override { return false; }

  // Without repeats. Only of a launch that has ended, with the observer still at work.
  std::vector<recording::Candidate> candidates();

private:
  struct Cell {
    std::uint64_t first_word = 0; // The aligned eight bytes around it, before its first store.
    std::uint32_t time = 0, thread = 0; // Of its last store.
    bool is_contested = false;
    bool is_put_back = false;
  };

  bool is_rivals(const Cell& cell, const Access& access) const;
  void note(std::uintptr_t address, std::uint64_t size, bool is_shared, bool has_rival);
  void note_last_store();
  void drop_repeats();

  std::uint64_t most_accesses_;
  std::function<bool(std::uintptr_t)> may_store_;
  std::uint32_t now_ = 0;
  Shadow<Cell> shadow_;
  std::vector<std::uint32_t> barriers_; // By the first warp of a block.
  std::optional<Access> last_store_;    // If it was at a contested place.
  std::vector<recording::Candidate> candidates_;
};

} // namespace cuport::reference
