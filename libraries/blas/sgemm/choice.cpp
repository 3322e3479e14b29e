#include "libraries/blas/sgemm/choice.h"

#include "libraries/blas/sgemm/model.h"

#include <algorithm>
#include <climits>
#include <limits>

namespace cuport::blas {
namespace {

// With its tiles whole.
Job packed_job(const Method& method, const Signature& call, const runtime::Capabilities& device) {
  Job job = {call, method.kernel};
  if (device.max_group_size < kPackItems) return job;
  const auto pack = [&](bool& is_packed, int wanted, Access given) {
    is_packed = wanted == 2 || (wanted == 1 && (given.layout != Layout::Along || !given.wide));
    is_packed = is_packed && job.has_room();
  };
  pack(job.schedule.pack_a, method.pack_a, job.a());
  pack(job.schedule.pack_b, method.pack_b, job.b());
  return job;
}

// Lengths of a part that are worth trying for the last round's tiles.
std::vector<Index> part_lengths(Index k, Index tiles, Index units, Index resident) {
  const Index slots = units * resident;
  std::vector<Index> lengths;
  const auto add = [&](Index parts) {
    if (parts > 1) lengths.push_back(divide_up(k, parts));
  };
  for (Index parts = 2; parts <= 6; ++parts) add(parts);
  for (Index each = 1; each < resident; ++each) add(each * units / tiles);
  for (Index rounds = 1; rounds <= 4; ++rounds) add(rounds * slots / tiles);
  // Equal parts leave some slots idle. Those can each take the last, short parts of several tiles.
  const Index long_parts = slots / tiles, idle = slots % tiles;
  if (idle > 0) {
    const Index each = divide_up(tiles, idle);
    const Index length = (k + kStartSteps * (each - 1)) * each / (long_parts * each + 1);
    if (long_parts * length < k) lengths.push_back(length);
  }
  return lengths;
}

// Returns the time of the job as it leaves it.
double divide(Job& job, const KernelCosts& costs, const runtime::Capabilities& device) {
  double least = microseconds(job, costs, device);
  const Index units = std::max(device.compute_units, 1U), k = job.call.shape.k;
  Job other = job;
  Schedule& schedule = other.schedule;
  schedule.shared_tiles = job.tiles() % (units * costs.loop.resident);
  if (schedule.shared_tiles == 0 || device.max_group_size < kSumItems) return least;
  for (const Index length : part_lengths(k, schedule.shared_tiles, units, costs.loop.resident)) {
    schedule.part_k = round_up(length, job.kernel.tile_k);
    if (length <= job.kernel.tile_k || schedule.part_k >= k || !other.has_room()) continue;
    for (const bool is_counted : {false, true}) {
      if (is_counted && (!job.kernel.counts || schedule.shared_tiles > kCounters)) continue;
      schedule.is_counted = is_counted;
      const double time = microseconds(other, costs, device);
      if (time >= least) continue;
      least = time;
      job = other;
    }
  }
  return least;
}

} // namespace

Job job_for(const Method& method, const Signature& call, const runtime::Capabilities& device) {
  if (Job{{call.shape}, method.kernel}.tiles() > INT_MAX / 2 / call.batch)
    throw runtime::Error(cudaErrorNotSupported, "this product has too many tiles for one call");
  Job job = packed_job(method, call, device);
  if (method.fill > 0) divide(job, costs_of(job, method.fill, device), device);
  return job;
}

std::vector<Method> measured_methods(const Signature& call, const runtime::Capabilities& device) {
  std::vector<Method> methods;
  for (const MeasuredKernel& kernel : measured_kernels(device)) {
    if (!fits_sgemm(kernel.config, device)) continue;
    for (const auto& [pack_a, pack_b] : {std::pair{0, 0}, {2, 0}, {0, 2}, {2, 2}}) {
      const Job job = {call, kernel.config, {pack_a != 0, pack_b != 0}};
      const int resident = kernel.loop_of(job).resident;
      if (resident > 0 && job.has_room())
        methods.push_back({kernel.config, pack_a, pack_b, resident});
    }
  }
  return methods;
}

// A program may never repeat a shape, so this has to be quick: most methods fall to a bound.
Method fastest(const std::vector<Method>& methods, const Signature& call,
               const runtime::Capabilities& device) {
  const Method* best = &methods.front();
  double least = std::numeric_limits<double>::infinity();
  for (const Method& method : methods) {
    Job job = packed_job(method, call, device);
    const KernelCosts costs = costs_of(job, method.fill, device);
    if (least_microseconds(job, costs, device) >= least) continue;
    const double time =
        method.fill > 0 ? divide(job, costs, device) : microseconds(job, costs, device);
    if (time >= least) continue;
    least = time;
    best = &method;
  }
  return *best;
}

} // namespace cuport::blas
