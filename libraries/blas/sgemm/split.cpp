#include "libraries/blas/sgemm/split.h"

#include "libraries/blas/embedded.h"
#include "libraries/blas/sgemm/arguments.h"

#include <algorithm>

namespace cuport::blas {
namespace {

// As in the kernels.
constexpr int kTile = 128, kBand = 256, kBlockK = 16, kItems = 256, kMaximaRun = 64;
constexpr int kStageBlocks = 1, kStages = 4;
constexpr std::uint64_t kLocalBytes = sizeof(float) * kStages * kStageBlocks * 2 * kTile * kBlockK;

// Redoes flagged tiles. Its own tile must lie within one band.
constexpr KernelConfig kFallback = {.tile_m = 128, .tile_n = 128, .item_m = 8, .item_n = 8};

// The scratch holds a flag for each band, the largest magnitude of each line, and both operands.
struct Scratch {
  Lines a, b;
  Index header_floats, floats;
};

Index padded_k(const Shape& shape) { return round_up(shape.k, Index{kBlockK} * kStageBlocks); }

Scratch lay_out(const Problem& problem) {
  const int m = problem.shape.m, n = problem.shape.n, k = problem.shape.k;
  const auto bands_a = static_cast<cl_int>(divide_up(m, kBand));
  const auto bands = bands_a + static_cast<cl_int>(divide_up(n, kBand));
  const Index header = round_up(Index{bands} + m + n, 64);
  const Index b_start = header + round_up(m, kTile) * padded_k(problem.shape);
  return {{problem.a.offset, 0, header, m, k, problem.a.ld, bands, 0},
          {problem.b.offset, 0, b_start, n, k, problem.b.ld, bands + m, bands_a},
          header,
          b_start + round_up(n, kTile) * padded_k(problem.shape)};
}

void split_operand(Queue& queue, const Problem& problem, bool is_b, const Lines& lines,
                   cl_mem scratch) {
  const Layout layout = is_b ? layout_of_b(problem.shape) : layout_of_a(problem.shape);
  cl_mem memory = is_b ? problem.b.memory : problem.a.memory;
  Program program = {embedded::kSplitPack};
  define(program.options, "LAYOUT", static_cast<int>(layout));
  define(program.options, "STAGE_BLOCKS", kStageBlocks);
  const Index runs = layout == Layout::Along
                         ? divide_up(lines.extent, 32) * divide_up(lines.k, kMaximaRun)
                         : lines.extent * divide_up(lines.k, Index{32} * kMaximaRun);
  queue.launch(queue.kernel(program, "find_maxima"), divide_up(32 * runs, kItems), kItems, lines,
               memory, scratch);
  const Index blocks = divide_up(lines.extent, kTile) * (padded_k(problem.shape) / kBlockK);
  queue.launch(queue.kernel(program, "split_operand"), blocks, kItems, lines, memory, scratch,
               cl_int{is_b});
}

void multiply_one(Queue& queue, const Problem& problem, cl_mem scratch) {
  const Scratch places = lay_out(problem);
  const cl_uint zero = 0;
  runtime::check(clEnqueueFillBuffer(queue.handle(), scratch, &zero, sizeof zero, 0,
                                     places.header_floats * sizeof zero, 0, nullptr, nullptr),
                 "clear scratch memory");
  split_operand(queue, problem, false, places.a, scratch);
  split_operand(queue, problem, true, places.b, scratch);

  Program program = {embedded::kSplitMultiply};
  define(program.options, "TILE_M", kTile);
  define(program.options, "TILE_N", kTile);
  define(program.options, "ASYNC", 1);
  define(program.options, "STAGE_BLOCKS", kStageBlocks);
  define(program.options, "STAGES", kStages);
  Product halves = product_of(problem, kTile, kTile);
  halves.a_offset = places.a.packed_offset;
  halves.b_offset = places.b.packed_offset;
  queue.launch(queue.kernel(program, "split_multiply"), halves.whole_tiles, kItems, halves, scratch,
               problem.c.memory, places.a.first_line, places.b.first_line);

  const Signature signature = problem.signature();
  const Program fallback =
      sgemm_program(kFallback, {layout_of_a(problem.shape), signature.wide_a},
                    {layout_of_b(problem.shape), signature.wide_b}, queue.device(), true);
  const Product whole = product_of(problem, kFallback.tile_m, kFallback.tile_n);
  queue.launch(queue.kernel(fallback, "sgemm"), whole.whole_tiles, group_size_of(kFallback), whole,
               problem.a.memory, problem.b.memory, problem.c.memory, scratch, scratch);
}

} // namespace

bool can_split(const runtime::Capabilities& device) {
  return device.nvidia_architecture >= 80 && device.static_local_bytes >= kLocalBytes;
}

bool is_worth_splitting(const Shape& shape, const runtime::Capabilities& device) {
  const Index tiles = divide_up(shape.m, kTile) * divide_up(shape.n, kTile);
  // Preparing the operands takes five commands and two passes over each.
  return std::min({shape.m, shape.n, shape.k}) >= 512 && tiles >= device.compute_units &&
         tiles * shape.k >= Index{2048} * device.compute_units;
}

bool multiply_split(Queue& queue, const Problem& problem) {
  const Index floats = lay_out(problem).floats;
  if (static_cast<double>(floats) > problem.signature().scratch_limit()) return false;
  cl_mem scratch = queue.scratch(floats * sizeof(float));
  if (!scratch) return false;
  Problem one = problem;
  one.batch = 1;
  for (int index = 0; index < problem.batch; ++index) {
    multiply_one(queue, one, scratch);
    for (Operand* operand : {&one.a, &one.b, &one.c}) operand->offset += operand->stride;
  }
  return true;
}

} // namespace cuport::blas
