// Finds the accesses of different threads to one place that nothing puts in order.
//
// A barrier orders a block. Lockstep orders a warp, which is noted, since the launch then has to be
// run in step. Atomic and volatile accesses hand memory over: what a warp did before it stored one
// comes before what another does after it has loaded one that is no older. That last rule ignores
// which place it was, so it may miss a race, but finds none in a lock or in a last block's sum.
#pragma once

#include "reference/run/observer.h"
#include "verify/cpu/shadow.h"
#include "verify/recording/recording.h"

#include <map>

namespace cuport::reference {

class RaceFinder : public Observer {
public:
  explicit RaceFinder(std::uint64_t most_accesses) : most_accesses_(most_accesses) {}

  std::uint32_t begin_block(std::uint32_t block_size) override;
  void see(const Access& access) override;
  void step(const Accessor& warp) override { warps_[warp.thread / 32].step = now_; }
  void meet(const Accessor& warp) override { warps_[warp.thread / 32].meeting = now_; }
  void pass_barrier(const Accessor& block) override;
  bool wants_lockstep() const override { return !has_stopped || needs_lockstep_; }

  // A lane has depended on another of its warp, with nothing but lockstep between them.
  bool needs_lockstep() const { return needs_lockstep_; }
  std::vector<recording::Race> races();
  std::uint64_t access_count() const { return now_; }
  // Some place goes to whichever thread comes first, or last.
  bool has_contests() const { return has_contests_; }

private:
  using Time = std::uint32_t; // Counts accesses, from 1.

  struct Touch {
    const cuport_abi::Site* site = nullptr;
    Time time = 0;
    std::uint32_t thread = 0;
  };
  struct Cell {
    Touch store, load;
    Touch other_load; // Of another thread than `load`, and of another warp if there was one.
  };
  // Each is the time of the last access that came before it.
  struct WarpTimes {
    Time step = 0, meeting = 0, barrier = 0;
    Time released = 0, acquired = 0;
  };
  // Two stores are a race only if their values differ, which shows once the second is done.
  struct Overwrite {
    std::uintptr_t address;
    unsigned size;
    std::uint64_t old_bits;
    Touch earlier;
    Access access;
  };

  void see_piece(const Access& access, Cell& cell, std::uintptr_t address, unsigned size);
  bool is_unordered(const Touch& earlier, const Access& access) const;
  void check(const Touch& earlier, const Access& access);
  void check_stores(const Cell& cell, const Access& access, std::uintptr_t address, unsigned size);
  void release(const Accessor& by);
  void settle_overwrites();
  void add(recording::RaceKind kind, const Touch& earlier, const Access& access, bool is_in_order);

  std::uint64_t most_accesses_;
  Time now_ = 0;
  bool has_contests_ = false, needs_lockstep_ = false;
  Shadow<Cell> shadow_;
  std::vector<WarpTimes> warps_;
  std::vector<Overwrite> overwrites_;
  std::map<std::tuple<const void*, const void*, recording::RaceKind>, std::size_t> known_;
  std::vector<recording::Race> races_;
};

} // namespace cuport::reference
