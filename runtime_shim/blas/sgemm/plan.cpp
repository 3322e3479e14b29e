#include "runtime_shim/blas/sgemm/plan.h"

#include "runtime_shim/blas/embedded.h"
#include "runtime_shim/blas/sgemm/arguments.h"

#include <algorithm>
#include <climits>

namespace cuport::blas {
namespace {

constexpr int kPackSide = 64, kPackItems = 256; // As in kernels/sgemm_pack.cl.
constexpr int kSumItems = 64;
constexpr Index kScratchAlignment = 64; // In floats.

// Rough costs, which only have to rank the ways to split k. Times are in microseconds.
struct Costs {
  double multiply_adds; // For each compute unit and microsecond.
  double part_floats;   // Stored and summed, likewise.
  double launch;
};

Costs costs_of(const runtime::Capabilities& device) {
  const double clock = device.clock_mhz != 0 ? device.clock_mhz : 1500;
  return device.is_cpu ? Costs{8 * clock, 0.5 * clock, 50} : Costs{90 * clock, 1.5 * clock, 3};
}

} // namespace

Plan::Plan(const Method& method, const Signature& signature, const runtime::Capabilities& device)
    : config_(method.kernel), signature_(signature), part_k_(signature.shape.k) {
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
  if (method.fill > 0 && device.max_group_size >= kSumItems) plan_parts(method.fill, device);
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

// Only the last wave of tiles, which does not fill the device, is worth splitting.
void Plan::plan_parts(int fill, const runtime::Capabilities& device) {
  const Index units = std::max(device.compute_units, 1U), k = signature_.shape.k;
  const Index tail = tiles_ % (units * fill), tile = Index{config_.tile_m} * config_.tile_n;
  if (tail == 0) return;
  const Costs costs = costs_of(device);
  const auto time = [&](Index part_k) {
    const Index parts = divide_up(k, part_k), each = divide_up(tail * parts, units);
    // A unit that is short of groups works faster on each, but not in proportion.
    const double turns =
        static_cast<double>(each) + 0.3 * static_cast<double>(round_up(each, fill) - each);
    const Index startup_k = 24;
    const double multiplying =
        turns * static_cast<double>((part_k + startup_k) * tile) / costs.multiply_adds;
    if (parts == 1) return multiplying;
    return multiplying + costs.launch + static_cast<double>(each * tile) / costs.part_floats;
  };
  double least = time(k);
  const Index most = std::min(k / config_.tile_k, std::max<Index>(16, 2 * units * fill / tail));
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

std::vector<Program> Plan::programs() const {
  std::vector<Program> all = {program_};
  for (const Packing* packing : {&pack_a_, &pack_b_})
    if (packing->offset >= 0) all.push_back(packing->program);
  return all;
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
  queue.launch(multiply_, groups(), config_.group_size(), product, packed.a.memory, packed.b.memory,
               problem.c.memory, scratch);
  if (shared_tiles_ > 0) {
    const Index vectors = shared_tiles_ * config_.tile_m * config_.tile_n / 4;
    queue.launch(sum_, divide_up(vectors, kSumItems), kSumItems, product, problem.c.memory,
                 scratch);
  }
  return true;
}

} // namespace cuport::blas
