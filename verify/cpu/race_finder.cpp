#include "verify/cpu/race_finder.h"

#include <cstring>

namespace cuport::reference {
namespace {

using cuport_abi::kAtomic, cuport_abi::kLoads, cuport_abi::kStores, cuport_abi::kVolatile;
using recording::RaceKind;
using recording::RaceScope;

constexpr std::uint64_t kMostCells = 1 << 22, kMostWarps = 1 << 20;

// Atomics are meant to meet one another, and a load may look at their progress.
bool is_left_to_atomics(cuport_abi::Word one, cuport_abi::Word other) {
  const auto is_plain_store = [](cuport_abi::Word traits) {
    return (traits & (kStores | kAtomic | kVolatile)) == kStores;
  };
  return ((one | other) & kAtomic) != 0 && !is_plain_store(one) && !is_plain_store(other);
}

} // namespace

std::uint32_t RaceFinder::begin_block(std::uint32_t block_size) {
  settle_overwrites();
  const std::size_t first = warps_.size();
  warps_.resize(first + block_size / 32);
  has_stopped |= warps_.size() > kMostWarps;
  return 32 * first;
}

void RaceFinder::pass_barrier(const Accessor& block) {
  const auto warps = std::span(warps_).subspan(block.first_in_block / 32, block.block_size / 32);
  const Time acquired = std::ranges::max(warps, {}, &WarpTimes::acquired).acquired;
  for (WarpTimes& warp : warps) {
    warp.barrier = now_;
    warp.acquired = acquired;
  }
}

void RaceFinder::see(const Access& access) {
  settle_overwrites();
  if (now_ >= most_accesses_ || shadow_.cell_count() + access.size > kMostCells) {
    has_stopped = true;
    return;
  }
  ++now_;
  shadow_.each(access.address, access.size, [&](Cell& cell, std::uintptr_t address, unsigned size) {
    see_piece(access, cell, address, size);
  });
  if (access.has(kStores) && access.has(kAtomic | kVolatile)) release(access.by);
}

void RaceFinder::see_piece(const Access& access, Cell& cell, std::uintptr_t address,
                           unsigned size) {
  const Touch touch{&access.site, now_, access.by.thread};
  if (is_unordered(cell.store, access)) {
    if (access.has(kStores))
      check_stores(cell, access, address, size);
    else
      check(cell.store, access);
  }
  const bool receives = access.has(kLoads) && access.has(kAtomic | kVolatile) && cell.store.site &&
                        (cell.store.site->traits & (kAtomic | kVolatile)) != 0;
  if (Time& acquired = warps_[touch.thread / 32].acquired; receives)
    acquired = std::max(acquired, cell.store.time);

  if (access.has(kStores)) {
    for (const Touch* load : {&cell.load, &cell.other_load})
      if (is_unordered(*load, access)) check(*load, access);
    cell.store = touch;
    return;
  }
  const bool keeps_other = access.by.is_in_warp(cell.load.thread) &&
                           !access.by.is_in_warp(cell.other_load.thread) &&
                           is_unordered(cell.other_load, access);
  if (cell.load.thread != touch.thread && !keeps_other) cell.other_load = cell.load;
  cell.load = touch;
}

bool RaceFinder::is_unordered(const Touch& earlier, const Access& access) const {
  if (!earlier.site || earlier.thread == access.by.thread) return false;
  const WarpTimes& own = warps_[access.by.thread / 32];
  // Shared memory passes from one block to the next.
  if (access.by.is_in_block(earlier.thread) ? earlier.time <= own.barrier : access.is_shared)
    return false;
  if (access.by.is_in_warp(earlier.thread)) return earlier.time > own.meeting;
  return earlier.time >= std::min(own.acquired, warps_[earlier.thread / 32].released);
}

// One of the two sees, or misses, what the other stores.
void RaceFinder::check(const Touch& earlier, const Access& access) {
  const cuport_abi::Word both = earlier.site->traits & access.site.traits;
  const bool is_by_atomics = is_left_to_atomics(earlier.site->traits, access.site.traits);
  if (!access.by.is_in_warp(earlier.thread)) {
    if (!is_by_atomics)
      add(RaceKind::StoreAndLoad, earlier, access, earlier.site->position < access.site.position);
  } else if (!(is_by_atomics && access.has(kAtomic)) && (both & kVolatile) == 0) {
    needs_lockstep_ = true;
    if (!is_by_atomics) add(RaceKind::Lockstep, earlier, access, true);
  }
}

void RaceFinder::check_stores(const Cell& cell, const Access& access, std::uintptr_t address,
                              unsigned size) {
  const Touch& earlier = cell.store;
  has_contests_ |=
      access.has(kAtomic) && (access.has(kLoads) || !access.has(cuport_abi::kCombines));
  if (((earlier.site->traits | access.site.traits) & kAtomic) != 0) return check(earlier, access);
  if (access.by.is_in_warp(earlier.thread)) {
    if (earlier.site != &access.site || earlier.time <= warps_[earlier.thread / 32].step)
      return check(earlier, access);
    // Lanes that load together and then store together lose all updates but one.
    if (is_unordered(cell.load, access) && is_unordered(cell.other_load, access))
      add(RaceKind::StoreAndLoad, cell.load, access, false);
  }
  Overwrite& overwrite = overwrites_.emplace_back(Overwrite{address, size, 0, earlier, access});
  std::memcpy(&overwrite.old_bits, reinterpret_cast<const void*>(address), size);
}

void RaceFinder::settle_overwrites() {
  for (const auto& [address, size, old_bits, earlier, access] : overwrites_)
    if (std::memcmp(&old_bits, reinterpret_cast<const void*>(address), size) != 0)
      add(RaceKind::Stores, earlier, access, true);
  overwrites_.clear();
}

// Its block's other warps have their share in it, up to the last barrier.
void RaceFinder::release(const Accessor& by) {
  WarpTimes& own = warps_[by.thread / 32];
  if (own.released <= own.barrier)
    for (WarpTimes& warp : std::span(warps_).subspan(by.first_in_block / 32, by.block_size / 32))
      warp.released = std::max(warp.released, own.barrier + 1);
  own.released = now_;
}

void RaceFinder::add(RaceKind kind, const Touch& earlier, const Access& access, bool is_in_order) {
  has_contests_ |= kind != RaceKind::Lockstep;
  const cuport_abi::Site *store = earlier.site, *other = &access.site;
  if ((store->traits & (kStores | kAtomic)) != kStores && access.has(kStores))
    std::swap(store, other);
  const auto [known, is_new] = known_.try_emplace({store, other, kind}, races_.size());
  if (is_new) {
    const char* name = store->shared_name ? store->shared_name : other->shared_name;
    races_.push_back({.kind = kind,
                      .store = store->place,
                      .other = other->place,
                      .address = access.is_shared ? 0 : access.address,
                      .shared_name = name ? name : "",
                      .is_volatile = (store->traits & other->traits & kVolatile) != 0});
  }
  recording::Race& race = races_[known->second];
  race.scope = std::max(race.scope, access.by.is_in_warp(earlier.thread)    ? RaceScope::Warp
                                    : access.by.is_in_block(earlier.thread) ? RaceScope::Block
                                                                            : RaceScope::Grid);
  race.went_astray |= !is_in_order;
}

std::vector<recording::Race> RaceFinder::races() {
  settle_overwrites();
  return races_;
}

} // namespace cuport::reference
