#include "libraries/blas/typed/plan.h"

#include <algorithm>
#include <climits>

namespace cuport::blas {
namespace {

constexpr Index kAlignment = 256;

// In cycles of one compute unit, and in bytes for each such cycle.
constexpr double kLaunchCycles = 4000, kLatencyCycles = 700;
constexpr double kCacheBytes = 32, kMemoryBytes = 12;

} // namespace

TypedPlan::TypedPlan(const Method& method, const Signature& signature,
                     const runtime::Capabilities& device)
    : given_(signature), read_(plan_padding(method, signature)),
      member_(method.kernel, read_, device), program_(member_.program()),
      parts_{1, signature.shape.k} {
  const Shape& shape = signature.shape;
  const Index per_matrix =
      divide_up(shape.m, member_.tile_m()) * divide_up(shape.n, member_.tile_n());
  if (per_matrix > INT_MAX / 8 / signature.batch)
    throw runtime::Error(cudaErrorNotSupported, "this product has too many tiles for one call");
  tiles_ = per_matrix * signature.batch;
  if (method.fill > 0 && method.kernel.vector)
    plan_vector_parts(method.fill, device);
  else if (method.fill > 0)
    plan_parts(method.fill, device);
}

bool TypedPlan::has_room(Index bytes) const {
  return static_cast<double>(scratch_bytes_ + round_up(bytes, kAlignment)) <=
         given_.scratch_limit(given_.shares_a, given_.shares_b) * size_of(given_.shape.type);
}

// A padded copy can be read in vectors. One that is used only once would not repay its making.
Signature TypedPlan::plan_padding(const Method& method, Signature signature) {
  const Shape& shape = signature.shape;
  const auto plan = [&](Padding& padding, int wanted, bool& is_wide, bool is_shared, int rows,
                        int columns) {
    if (wanted == 0 || is_wide || method.kernel.vector || rows > INT_MAX - 16) return;
    const Index bytes = round_up(Index{rows} * size_of(shape.type), 16) * columns *
                        (is_shared ? 1 : signature.batch);
    if (!has_room(bytes)) return;
    padding = {scratch_bytes_, rows, columns};
    scratch_bytes_ += round_up(bytes, kAlignment);
    is_wide = true;
  };
  plan(pad_a_, method.pack_a, signature.wide_a, signature.shares_a, shape.rows_of_a(),
       shape.transpose_a ? shape.m : shape.k);
  plan(pad_b_, method.pack_b, signature.wide_b, signature.shares_b, shape.rows_of_b(),
       shape.transpose_b ? shape.k : shape.n);
  return signature;
}

// In cycles. The busiest unit is bound by its arithmetic, by its loads, or by waiting for them.
double TypedPlan::time_with(Index part_k, const runtime::Capabilities& device) const {
  const Shape& shape = read_.shape;
  const Index units = std::max(device.compute_units, 1U), parts = divide_up(shape.k, part_k);
  const Index groups = divide_up(tiles_ * parts, units);
  const double m = member_.tile_m(), n = member_.tile_n(), k = member_.tile_k();
  const double loaded = (m * (read_.wide_a ? 1 : 3) + n * (read_.wide_b ? 1 : 3)) * k;
  const double loading = loaded * size_of(shape.type) / kCacheBytes;
  const double multiplying = m * n * k / member_.instruction().multiply_adds;
  const double working = static_cast<double>(groups) *
                         (std::max(loading, multiplying) + 0.4 * std::min(loading, multiplying));
  const Index resident = std::clamp<Index>(1024 / member_.group_size(), 1, 8);
  const double waiting = static_cast<double>(divide_up(groups, resident)) * kLatencyCycles /
                         std::max(member_.stages() - 1, 1);
  const double stages = static_cast<double>(divide_up(part_k, member_.tile_k()) + 2);
  const double sums = m * n * size_of(sum_type(shape.type)) * static_cast<double>(groups);
  return stages * std::max(working, waiting) + sums / kMemoryBytes * (parts > 1 ? 2.5 : 0.5) +
         (parts > 1 ? kLaunchCycles + 20.0 * static_cast<double>(parts) : 0);
}

double TypedPlan::estimate(const runtime::Capabilities& device) const {
  double cycles = kLaunchCycles + time_with(parts_.k, device);
  for (const Padding& padding : {pad_a_, pad_b_})
    if (padding.offset >= 0)
      cycles += kLaunchCycles + 2.0 * padding.rows * padding.columns * read_.batch *
                                    size_of(read_.shape.type) / kMemoryBytes /
                                    std::max(device.compute_units, 1U);
  return cycles / (device.clock_mhz != 0 ? device.clock_mhz : 1500);
}

// Only a product with too few tiles to fill the device is divided.
void TypedPlan::plan_parts(int fill, const runtime::Capabilities& device) {
  const Shape& shape = read_.shape;
  const Index most = std::min<Index>(Index{device.compute_units} * fill / tiles_, 256);
  const Index sum_bytes = size_of(sum_type(shape.type));
  const Index part_bytes = round_up(shape.m, 4) * shape.n * read_.batch * sum_bytes;
  double least = time_with(shape.k, device);
  for (Index wanted = 2; wanted <= most; ++wanted) {
    const Index part_k = round_up(divide_up(shape.k, wanted), member_.tile_k());
    const Index count = divide_up(shape.k, part_k);
    if (!has_room(count * part_bytes)) break;
    const double time = time_with(part_k, device);
    if (count == 1 || time >= least) continue;
    least = time;
    parts_ = {count, part_k, nullptr, scratch_bytes_ / sum_bytes};
  }
  if (parts_.count > 1) scratch_bytes_ += parts_.count * part_bytes;
}

// The vector design only streams A, so it takes as many parts as fill the device.
void TypedPlan::plan_vector_parts(int fill, const runtime::Capabilities& device) {
  const Shape& shape = read_.shape;
  const Index wanted = Index{device.compute_units} * fill / tiles_;
  if (wanted < 2 || tiles_ > kCounters) return;
  const Index part_k = round_up(divide_up(shape.k, wanted), member_.tile_k());
  const Index count = divide_up(shape.k, part_k);
  const Index bytes = count * round_up(shape.m, 4) * read_.batch * size_of(sum_type(shape.type));
  if (count == 1 || !has_room(bytes)) return;
  parts_ = {count, part_k};
  scratch_bytes_ = bytes;
}

bool TypedPlan::same_work(const TypedPlan& other) const {
  return program_.options == other.program_.options && parts_.k == other.parts_.k;
}

// Makes `operand` refer to its padded copy.
void TypedPlan::pad(const Queue& queue, const Padding& padding, Operand& operand,
                    cl_mem scratch) const {
  if (padding.offset < 0) return;
  const int unit = per_vector(read_.shape.type);
  const Index ld = round_up(padding.rows, unit), copies = operand.stride == 0 ? 1 : read_.batch;
  const Index vectors = ld / unit * padding.columns * copies;
  const std::size_t size = around_group_size(queue);
  queue.launch(pad_, divide_up(vectors, static_cast<Index>(size)), size, operand.memory,
               steps_of(operand), padding.rows, padding.columns, vectors, scratch,
               padding.offset / 16);
  operand = {scratch, padding.offset / 16 * unit, static_cast<int>(ld),
             copies == 1 ? 0 : ld * padding.columns};
}

void TypedPlan::build(Queue& queue, const Problem& /*problem*/) {
  const Program around = around_program(read_.shape.type);
  if (pad_a_.offset >= 0 || pad_b_.offset >= 0) pad_ = queue.kernel(around, "pad");
  if (parts_.count > 1 && !is_counted()) finish_ = queue.kernel(around, "finish");
  multiply_ = queue.kernel(program_, "multiply");
}

bool TypedPlan::run(Queue& queue, const Problem& problem) {
  Parts parts = parts_;
  if (scratch_bytes_ > 0) {
    parts.memory = queue.scratch(scratch_bytes_);
    if (!parts.memory) return false;
  }
  if (is_counted()) {
    parts.counters = queue.counters();
    if (!parts.counters) return false;
  }
  if (!multiply_) build(queue, problem);
  Problem padded = problem;
  pad(queue, pad_a_, padded.a, parts.memory);
  pad(queue, pad_b_, padded.b, parts.memory);
  launch_typed(queue, multiply_, member_, padded, parts);
  if (finish_) launch_finish(queue, finish_, problem, parts);
  return true;
}

void finish(Queue& queue, const Problem& problem, const Parts& parts) {
  launch_finish(queue, queue.kernel(around_program(problem.shape.type), "finish"), problem, parts);
}

} // namespace cuport::blas
