// The constants were fitted together with the numbers of measured.cpp.
#include "libraries/blas/sgemm/model.h"

#include <algorithm>
#include <cmath>

namespace cuport::blas {
namespace {

constexpr double kCachedFloats = 5.9e6; // Operands of this size half stay in the cache.

// How a device differs from the H100 for which the constants hold.
struct Scale {
  Index units;
  double multiply_adds; // For each compute unit and microsecond.
  double traffic;       // The time to move data, in millionths of the H100's.
  double launch;        // The time to start a kernel, over the H100's.
};

Scale scale_of(const runtime::Capabilities& device) {
  const Index units = std::max(device.compute_units, 1U);
  const double clock = device.clock_mhz != 0 ? device.clock_mhz : 1500;
  const double traffic = 1e-6 * 132 * 1980 / (static_cast<double>(units) * clock);
  return device.is_cpu ? Scale{units, 8 * clock, 3 * traffic, 15}
                       : Scale{units, 128 * clock, traffic, 1};
}

// Some work-groups of one length, in steps.
struct Groups {
  Index count = 0, steps = 1;
};

// When `slots` have run them all, if each takes the next as soon as it is free.
Index finish_time(Index slots, Groups first, Groups shorter) {
  const Index rounds = divide_up(first.count, slots), idle = rounds * slots - first.count;
  const Index end = rounds * first.steps;
  const Index left = std::max<Index>(shorter.count - idle * (first.steps / shorter.steps), 0);
  const Index by_all = end + divide_up(left, slots) * shorter.steps;
  if (idle == 0 || left == 0) return by_all;
  return std::min(by_all, end - first.steps + divide_up(shorter.count, idle) * shorter.steps);
}

// What the busiest compute unit does.
struct Load {
  double steps = 0;      // Of all its groups.
  double lone_steps = 0; // Their lengths, each over the square of the groups that run together.
  double groups = 0, rounds = 0;
};

Load load_of(const Job& job, Index units, Index resident) {
  const auto length = [&](Index k) { return round_up(k, job.kernel.tile_k) + kStartSteps; };
  const Index k = job.call.shape.k, parts = job.parts(), part_k = job.schedule.part_k;
  const Index slots = units * resident, full = job.tiles() / slots, tail = job.tiles() % slots;
  const Groups first = {tail * std::max<Index>(parts - 1, 1), length(parts > 1 ? part_k : k)};
  const Groups last = parts > 1 ? Groups{tail, length(k - (parts - 1) * part_k)} : Groups{};
  const Index each = divide_up(tail * parts, units);
  const Index elapsed = finish_time(slots, first, last);
  double steps = each * first.steps;
  if (full > 0 || each > resident) {
    // Two groups that start together end together, and their unit then takes two more.
    const double crowding = resident == 2 ? 0.865 : full == 0 ? 0.1 : 0;
    steps = std::lerp(finish_time(units, first, last), elapsed * resident, crowding);
  }
  const double whole = full * length(k), together = std::clamp<Index>(each, 1, resident);
  return {whole * resident + steps, whole / resident + elapsed / together,
          static_cast<double>(full * resident + each),
          static_cast<double>(full + divide_up(tail * parts, slots))};
}

// Columns that straddle cache lines take more requests.
double misalignment(Access access, int rows, int other_tile) {
  if (access.layout == Layout::Packed) return 0;
  if (access.layout == Layout::Along) return rows % 32 != 0 ? 0.63 / other_tile : 0;
  return rows % 8 != 0 ? 0.92 / other_tile : 0;
}

double multiplying(const Job& job, const KernelCosts& costs, const Scale& scale) {
  const auto& [call, kernel, schedule] = job;
  const auto& [loop, overheads] = costs;
  const double tile = job.tile_floats(), floats = call.scratch_limit();
  const double c_floats = 1.0 * call.shape.m * call.shape.n * call.batch;
  const auto fourth = [](double x) { return x * x * x * x; };
  const double far = 1 / (1 + fourth(kCachedFloats / (floats - 0.3 * c_floats)));
  const double step = loop.step + misalignment(job.a(), call.shape.rows_of_a(), kernel.tile_n) +
                      misalignment(job.b(), call.shape.rows_of_b(), kernel.tile_m);
  const Load load = load_of(job, scale.units, loop.resident);
  const double narrow =
      call.wide_c ? 0 : divide_up(job.tiles() - schedule.shared_tiles, scale.units);
  const double steps = load.steps * step + load.lone_steps * (loop.alone + far * overheads.far) +
                       load.groups * overheads.group + narrow * overheads.narrow_c;
  const double working = steps * tile / scale.multiply_adds + load.rounds * overheads.round;
  const double reading = 1.70 * far * floats * scale.traffic;
  // Nothing hides the stores of the last round.
  const double storing = 0.66 * std::min(c_floats, tile * loop.resident * scale.units);
  return std::sqrt(std::sqrt(fourth(working) + fourth(reading))) + storing * scale.traffic +
         2.26 * scale.launch;
}

double summing(const Job& job, const Scale& scale) {
  const auto& [call, kernel, schedule] = job;
  if (schedule.shared_tiles == 0) return 0;
  const double parts = job.parts(), tile = job.tile_floats(), shared = schedule.shared_tiles;
  const double stored = shared * parts * call.shape.m * call.shape.n * call.batch / job.tiles();
  // One group then reads all the parts of its tile.
  if (schedule.is_counted)
    return 1.91 + 1.24 * stored * scale.traffic +
           parts * tile * (7.6e-6 + 0.0123 / group_size_of(kernel));
  return 3.11 * scale.launch + (1.10 * stored + 2.23 * shared * tile) * scale.traffic +
         0.16 * parts / job.sum_ways();
}

double packing(const Job& job, const Scale& scale) {
  const double floats = 1.0 * (job.packed_a_floats() + job.packed_b_floats()) * job.call.batch;
  return (job.schedule.pack_a + job.schedule.pack_b) * 4.77 * scale.launch +
         2.5 * floats * scale.traffic;
}

// Loads, small patches of sums and frequent barriers each take time from the multiply-adds.
KernelCosts formula_for(const Job& job) {
  const KernelConfig& kernel = job.kernel;
  const auto loading = [](Access access) {
    return access.layout == Layout::Across ? 17.4 : access.wide ? 11.0 : 13.7;
  };
  const double reads = 1.0 / kernel.item_m + 1.0 / kernel.item_n;
  const double step = 0.81 + loading(job.a()) / kernel.tile_n + loading(job.b()) / kernel.tile_m +
                      2.27 * reads * reads + 0.15 * kernel.slices / kernel.tile_k;
  return {{1, std::max(step, 1.05), kernel.direct ? 0 : 53.6 / group_size_of(kernel)},
          {0, -11, 0.7, 20}};
}

} // namespace

KernelCosts costs_of(const Job& job, int fill, const runtime::Capabilities& device) {
  const std::span<const MeasuredKernel> kernels = measured_kernels(device);
  const auto measured = std::ranges::find(kernels, job.kernel, &MeasuredKernel::config);
  KernelCosts costs = measured != kernels.end() && measured->loop_of(job).resident > 0
                          ? KernelCosts{measured->loop_of(job), measured->overheads}
                          : formula_for(job);
  if (fill > 0) costs.loop.resident = fill;
  return costs;
}

double microseconds(const Job& job, const KernelCosts& costs, const runtime::Capabilities& device) {
  const Scale scale = scale_of(device);
  const Schedule& schedule = job.schedule;
  const double on_device =
      multiplying(job, costs, scale) + summing(job, scale) + packing(job, scale);
  const int more_kernels =
      schedule.pack_a + schedule.pack_b + (schedule.shared_tiles > 0 && !schedule.is_counted);
  const double on_host = (7 + 5 * more_kernels) * scale.launch;
  // Where the host takes longer, the device's time still counts for a caller that waits.
  return std::max(on_device, on_host) + 0.05 * std::min(on_device, on_host);
}

double least_microseconds(const Job& job, const KernelCosts& costs,
                          const runtime::Capabilities& device) {
  const Scale scale = scale_of(device);
  const double multiply_adds = 1.0 * job.tiles() * job.tile_floats() * job.call.shape.k;
  return multiply_adds * costs.loop.step / (scale.multiply_adds * scale.units) +
         packing(job, scale);
}

} // namespace cuport::blas
