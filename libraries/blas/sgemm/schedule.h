// How one call uses a kernel of the SGEMM family: what it packs, and how it divides the work.
#pragma once

#include "libraries/blas/sgemm/kernel.h"

namespace cuport::blas {

constexpr int kPackItems = 256; // As in kernels/sgemm_pack.cl.
constexpr int kSumItems = 128;  // As in kernels/sgemm_sum.cl.

// kernels/sgemm_task.cl explains the division.
struct Schedule {
  bool pack_a = false, pack_b = false;
  Index shared_tiles = 0, part_k = 0;
  bool is_counted = false; // The last group of a tile adds its parts, and not a second kernel.

  bool operator==(const Schedule&) const = default;
};

// A call, a kernel and a schedule, and the sizes that follow from them.
struct Job {
  Signature call;
  KernelConfig kernel;
  Schedule schedule;

  Index tile_floats() const { return Index{kernel.tile_m} * kernel.tile_n; }
  Index tiles() const {
    return divide_up(call.shape.m, kernel.tile_m) * divide_up(call.shape.n, kernel.tile_n) *
           call.batch;
  }
  Index parts() const {
    return schedule.shared_tiles == 0 ? 1 : divide_up(call.shape.k, schedule.part_k);
  }
  Index groups() const { return tiles() + schedule.shared_tiles * (parts() - 1); }
  // The work-items of sum_parts that share an element's parts. Few tiles in many parts would
  // otherwise leave a few of them with long chains of loads.
  int sum_ways() const {
    int ways = 1;
    while (ways < 16 && parts() > Index{8} * ways &&
           schedule.shared_tiles * tile_floats() * ways < 1 << 18)
      ways *= 2;
    return ways;
  }

  Access a() const {
    if (schedule.pack_a) return {Layout::Packed, true};
    return {layout_of_a(call.shape), call.wide_a};
  }
  Access b() const {
    if (schedule.pack_b) return {Layout::Packed, true};
    return {layout_of_b(call.shape), call.wide_b};
  }

  // Of one matrix, or 0 if the operand is read in place.
  Index packed_a_floats() const {
    return schedule.pack_a ? round_up(call.shape.m, kernel.tile_m) * call.shape.k : 0;
  }
  Index packed_b_floats() const {
    return schedule.pack_b ? round_up(call.shape.n, kernel.tile_n) * call.shape.k : 0;
  }

  // The scratch holds the packed A, the packed B and the parts. These count floats.
  Index b_offset() const { return aligned(packed_a_floats() * call.batch); }
  Index parts_offset() const { return b_offset() + aligned(packed_b_floats() * call.batch); }
  Index scratch_floats() const {
    return parts_offset() + schedule.shared_tiles * parts() * tile_floats();
  }
  bool has_room() const { return static_cast<double>(scratch_floats()) <= call.scratch_limit(); }

private:
  static Index aligned(Index floats) { return round_up(floats, 64); }
};

} // namespace cuport::blas
