// The state of a wavefront, and the memory that it can reach.
#pragma once

#include "tests/amd/gpu/base.h"
#include "tests/amd/gpu/pages.h"

#include <array>
#include <bit>
#include <map>
#include <vector>

namespace gfx {

// Places in Wave::s. Those from kNull on are not numbered so on a card.
enum ScalarRegister {
  kVcc = 106,
  kFlatScratch = 108,
  kM0 = 124,
  kExec = 126,
  kNull = 128,
  kSharedBase = 130,
  kPrivateBase = 132,
  kScc = 134,
  kScalarRegisters
};

// Places in Wave::v. No program names the spare one, so an instruction may stage an operand there.
enum VectorRegister { kFirstAccumulator = 256, kSpareRegister = 512, kVectorRegisters };

constexpr int kMostLanes = 64;
// The high words of flat addresses in local and in private memory.
constexpr u32 kSharedAperture = 0x10000, kPrivateAperture = 0x20000;

// The set bits of a mask, for a loop.
struct LaneSet {
  u64 mask;

  LaneSet begin() const { return *this; }
  LaneSet end() const { return {0}; }
  int operator*() const { return std::countr_zero(mask); }
  void operator++() { mask &= mask - 1; }
  bool operator==(const LaneSet&) const = default;
};

// What the waves of a work-group have in common.
struct Group {
  std::vector<u8> local;
  // The global memory that was last found to be mapped.
  std::array<Range, 8> seen;
  unsigned oldest_seen = 0;
  std::map<u64, Range> reached; // By any group of the launch, by start.
};

struct Wave {
  alignas(64) u32 v[kVectorRegisters][kMostLanes];
  u32 s[kScalarRegisters];
  u64 pc;
  int lanes;
  bool ended, at_barrier;
  bool flushes_floats; // As the kernel began. Code changes the mode only within a division.
  // What s_set_gpr_idx_on adds to the register numbers of a move.
  int source_index, destination_index;
  Group* group;
  std::vector<u8> scratch;
  u32 scratch_per_lane;
  const std::string* instruction; // The one that is running, for messages.

  // A scalar register, or a pair of them, that holds a bit for each lane.
  u64 mask(int r) const { return r == kNull ? 0 : lanes == 64 ? s[r] | u64{s[r + 1]} << 32 : s[r]; }
  void set_mask(int r, u64 value) {
    if (r == kNull) return;
    s[r] = value;
    if (lanes == 64) s[r + 1] = value >> 32;
  }
  u64 exec() const { return mask(kExec); }
  LaneSet active() const { return {exec()}; }

  [[noreturn]] void fault(const char* what, u64 address) const;

  u8* global(u64 address, u64 size) {
    if (!latest_.holds(address, size)) find_pages(address, size);
    return reinterpret_cast<u8*>(address + latest_.shift);
  }
  // Out of range, a card reads 0 and drops writes. Here such a write is a fault.
  u8* local(u32 address, u64 size, bool writes) {
    static u8 zeros[16];
    if (address + size <= group->local.size()) return group->local.data() + address;
    if (writes) fault("local", address);
    return zeros;
  }
  u8* private_memory(int lane, u32 address, u64 size) {
    if (address + size > scratch_per_lane) fault("private", address);
    return &scratch[u64{scratch_per_lane} * lane + address];
  }
  void forget_pages() { latest_ = {}; }

private:
  void find_pages(u64 address, u64 size);

  Range latest_;
};

} // namespace gfx
