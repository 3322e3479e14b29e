#include "libraries/blas/sgemm/plan.h"

#include "libraries/blas/embedded.h"
#include "libraries/blas/sgemm/arguments.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace cuport::blas {
namespace {

constexpr int kPackSide = 64, kPackItems = 256; // As in kernels/sgemm_pack.cl.
constexpr int kSumItems = 128;                  // As in kernels/sgemm_sum.cl.
constexpr int kStartupSteps = 24;       // What starting and storing a tile cost, in steps along k.
constexpr Index kScratchAlignment = 64; // In floats.

// Rough costs, which only have to rank the ways to split k. Times are in microseconds.
struct Costs {
  double multiply_adds; // For each compute unit and microsecond.
  double moves;         // Floats written and read again, likewise.
  double launch;
};

double clock_of(const runtime::Capabilities& device) {
  return device.clock_mhz != 0 ? device.clock_mhz : 1500;
}

Costs costs_of(const runtime::Capabilities& device) {
  const double clock = clock_of(device);
  return device.is_cpu ? Costs{8 * clock, 0.5 * clock, 50} : Costs{90 * clock, 1.5 * clock, 3};
}

} // namespace

Plan::Plan(const Method& method, const Signature& signature, const runtime::Capabilities& device)
    : config_(method.kernel), signature_(signature), fill_(method.fill),
      part_k_(signature.shape.k) {
  const Shape& shape = signature.shape;
  const Index per_matrix = divide_up(shape.m, config_.tile_m) * divide_up(shape.n, config_.tile_n);
  if (per_matrix > INT_MAX / 2 / signature.batch)
    throw runtime::Error(cudaErrorNotSupported, "this product has too many tiles for one call");
  tiles_ = per_matrix * signature.batch;
  const bool can_pack = device.max_group_size >= kPackItems;
  const Access a = plan_packing(pack_a_, can_pack ? method.pack_a : 0,
                                {layout_of_a(shape), signature.wide_a}, shape.m, config_.tile_m);
  const Access b = plan_packing(pack_b_, can_pack ? method.pack_b : 0,
                                {layout_of_b(shape), signature.wide_b}, shape.n, config_.tile_n);
  if (method.fill > 0 && device.max_group_size >= kSumItems) plan_parts(device);
  program_ = sgemm_program(config_, a, b, signature.wide_c);
}

Access Plan::plan_packing(Packing& packing, int wanted, Access given, int extent, int tile) {
  if (wanted == 0 || (wanted == 1 && given.layout == Layout::Along && given.wide)) return given;
  const Index floats = round_up(extent, tile) * signature_.shape.k;
  const Index end = round_up(scratch_floats_ + floats * signature_.batch, kScratchAlignment);
  if (static_cast<double>(end) > signature_.scratch_limit()) return given;
  packing = {scratch_floats_, floats, {embedded::kPack}};
  define(packing.program.options, "LAYOUT", static_cast<int>(given.layout));
  define(packing.program.options, "TILE", tile);
  scratch_floats_ = end;
  return {Layout::Packed, true};
}

// The time for some tiles, each split into parts of `part_k`, the summing of parts included.
double Plan::wave_time(Index tiles, Index part_k, const runtime::Capabilities& device) const {
  const Costs costs = costs_of(device);
  const Index parts = divide_up(signature_.shape.k, part_k);
  const Index each = divide_up(tiles * parts, std::max(device.compute_units, 1U));
  const double groups = each, missing = round_up(each, std::max(fill_, 1)) - each;
  const double tile = config_.tile_m * config_.tile_n, steps = part_k + kStartupSteps;
  // A unit that is short of groups works faster on each, but not in proportion.
  const double multiplying = (groups + 0.3 * missing) * steps * tile / costs.multiply_adds;
  return parts == 1 ? multiplying : multiplying + costs.launch + groups * tile / costs.moves;
}

// The constants are a least-squares fit to some 750 timings on an H100. Times are in clock cycles
// of one compute unit until the end.
double Plan::estimate(const runtime::Capabilities& device) const {
  const Shape& shape = signature_.shape;
  const Index units = std::max(device.compute_units, 1U);
  const double whole = divide_up(tiles_ - shared_tiles_, units);
  const double parts = divide_up(shared_tiles_ * divide_up(shape.k, part_k_), units);
  const double tile = config_.tile_m * config_.tile_n;
  const double steps = whole * round_up(shape.k, config_.tile_k) + parts * part_k_ +
                       (whole + parts) * 15 * config_.slices;
  // Loads, too few warps and frequent barriers each take time from the multiply-adds.
  const auto loading = [](const Packing& packing, Layout layout) {
    return layout == Layout::Across && packing.offset < 0 ? 17.5 : 10.5;
  };
  const double slowdown = 1 + loading(pack_a_, layout_of_a(shape)) / config_.tile_n +
                          loading(pack_b_, layout_of_b(shape)) / config_.tile_m +
                          18 / ((whole + parts) * std::max(group_size_of(config_), 32)) +
                          0.25 * config_.slices / config_.tile_k;
  const double multiplying = steps * tile * slowdown / 128;
  const double reading = signature_.scratch_limit() / units / 2.7;
  const double packing = 0.5 * signature_.batch * (pack_a_.floats + pack_b_.floats) / units;
  const double cycles = std::pow(std::pow(multiplying, 4) + std::pow(reading, 4), 0.25) + packing +
                        0.2 * parts * tile;
  const int packed = (pack_a_.offset >= 0) + (pack_b_.offset >= 0);
  return cycles / clock_of(device) +
         costs_of(device).launch * (1.4 + 1.2 * (parts > 0) + 0.5 * packed);
}

// Only the last wave of tiles, which does not fill the device, is worth splitting.
void Plan::plan_parts(const runtime::Capabilities& device) {
  const Index units = std::max(device.compute_units, 1U), k = signature_.shape.k;
  const Index tail = tiles_ % (units * fill_), tile = Index{config_.tile_m} * config_.tile_n;
  if (tail == 0) return;
  const auto time = [&](Index part_k) { return wave_time(tail, part_k, device); };
  double least = time(k);
  const Index most = std::min(k / config_.tile_k, std::max<Index>(16, 2 * units * fill_ / tail));
  for (Index parts = 2; parts <= most; ++parts) {
    const Index part_k = round_up(divide_up(k, parts), config_.tile_k);
    const Index end = scratch_floats_ + divide_up(k, part_k) * tail * tile;
    if (static_cast<double>(end) > signature_.scratch_limit()) break;
    if (time(part_k) >= least) continue;
    least = time(part_k);
    part_k_ = part_k;
  }
  if (part_k_ == k) return;
  shared_tiles_ = tail;
  parts_offset_ = scratch_floats_;
  scratch_floats_ += divide_up(k, part_k_) * tail * tile;
}

Index Plan::groups() const {
  return tiles_ + shared_tiles_ * (divide_up(signature_.shape.k, part_k_) - 1);
}

bool Plan::same_work(const Plan& other) const {
  return program_.options == other.program_.options && shared_tiles_ == other.shared_tiles_ &&
         part_k_ == other.part_k_;
}

// Makes `operand` refer to its packed copy.
void Plan::pack(Queue& queue, Packing& packing, Operand& operand, int extent, int tile,
                cl_mem scratch) {
  if (packing.offset < 0) return;
  const int k = signature_.shape.k;
  const Index copies = operand.stride == 0 ? 1 : signature_.batch;
  const Index squares = divide_up(round_up(extent, tile), kPackSide) * divide_up(k, kPackSide);
  const Lines lines = {operand.offset, operand.stride, packing.offset, extent, k, operand.ld};
  queue.launch(packing.kernel, squares * copies, kPackItems, lines, operand.memory, scratch);
  operand = {scratch, packing.offset, tile, copies == 1 ? 0 : packing.floats};
}

bool Plan::run(Queue& queue, const Problem& problem) {
  cl_mem scratch = scratch_floats_ > 0 ? queue.scratch(scratch_bytes()) : problem.c.memory;
  if (!scratch) return false;
  if (!multiply_) {
    for (Packing* packing : {&pack_a_, &pack_b_})
      if (packing->offset >= 0) packing->kernel = queue.kernel(packing->program, "pack");
    if (shared_tiles_ > 0) sum_ = queue.kernel(program_, "sum_parts");
    multiply_ = queue.kernel(program_, "sgemm");
  }

  Problem packed = problem;
  pack(queue, pack_a_, packed.a, problem.shape.m, config_.tile_m, scratch);
  pack(queue, pack_b_, packed.b, problem.shape.n, config_.tile_n, scratch);
  Product product = product_of(packed, config_.tile_m, config_.tile_n);
  product.parts_offset = parts_offset_;
  product.shared_tiles = static_cast<cl_int>(shared_tiles_);
  product.whole_tiles -= product.shared_tiles;
  product.part_k = static_cast<cl_int>(part_k_);
  queue.launch(multiply_, groups(), group_size_of(config_), product, packed.a.memory,
               packed.b.memory, problem.c.memory, scratch);
  if (shared_tiles_ > 0) {
    const Index vectors = Index{config_.tile_m} * config_.tile_n / 4;
    // Few tiles in many parts would leave a few work-items with long chains of loads.
    cl_int ways = 1;
    while (ways < 16 && divide_up(problem.shape.k, part_k_) > Index{8} * ways &&
           shared_tiles_ * vectors * ways < 1 << 16)
      ways *= 2;
    queue.launch(sum_, shared_tiles_ * divide_up(vectors * ways, kSumItems), kSumItems, product,
                 problem.c.memory, scratch, ways);
  }
  return true;
}

} // namespace cuport::blas
