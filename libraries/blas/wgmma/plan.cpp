#include "libraries/blas/wgmma/plan.h"

#include "libraries/blas/embedded.h"
#include "libraries/blas/typed/arguments.h"
#include "runtime_shim/interop/sm_90a.h"

#include <algorithm>
#include <climits>

namespace cuport::blas {
namespace {

// As in the kernels.
constexpr int kPackBlocks = 4, kMapsBytes = 256;
constexpr Index kAlignment = 128;

// Wide strips of lines read memory best. But a group should hold all of its strip, so as to read it
// only once, and there must be enough strips to fill the device.
int split_strip_lines(bool is_across, Index lines, int k, int held, Index units) {
  int width = is_across ? 64 : 32;
  const auto is_too_wide = [&] {
    const Index elements = Index{width} * k;
    return elements > held || (elements > held / 2 && lines / width < units);
  };
  while (width > (is_across ? 1 : 8) && is_too_wide()) width /= 2;
  return width;
}

} // namespace

WgmmaPlan::WgmmaPlan(const KernelConfig& config, const Signature& signature,
                     const runtime::Capabilities& device)
    : config_(config), signature_(signature) {
  const Shape& shape = signature.shape;
  const Index blocks = divide_up(shape.k, tile_k());
  part_k_ = static_cast<int>(divide_up(blocks, config.slices) * tile_k());
  config_.slices = static_cast<int>(divide_up(shape.k, part_k_));
  tiles_m_ = static_cast<int>(divide_up(shape.m, config.tile_m));
  tiles_n_ = static_cast<int>(divide_up(shape.n, config.tile_n));
  groups_ = tiles() * config_.slices;
  if (is_split() && config_.slices > 1)
    counters_ = 8 * tiles();
  else
    groups_ =
        std::min(groups_, Index{std::max(device.compute_units, 1U)} * resident_blocks(config));

  a_ = {.lines = shape.m, .is_across = shape.transpose_a};
  b_ = {.lines = shape.n, .is_across = !shape.transpose_b};
  // Lines that lie along are taken eight at a time, so long ones need a larger group.
  if (is_split() && part_k_ > 1024 && !(a_.is_across && b_.is_across)) pack_items_ = 512;
  plan_packing(a_, signature.wide_a, device);
  plan_packing(b_, signature.wide_b, device);
  const Index first = a_.is_packed() && b_.is_packed() ? 4 * counters_ : groups_ * kMapsBytes;
  parts_offset_ = round_up(first, kAlignment) / 4;
  scratch_bytes_ = lay_out(false, false).bytes;
  program_ =
      program_for({.output = sum_type(shape.type), .is_wide = signature.wide_c || leaves_parts()});
}

// The maps or the counters come first, and then the parts' sums. The scales come before the copies,
// because an edge tile reads past the last of them.
WgmmaPlan::Layout WgmmaPlan::lay_out(bool shares_a, bool shares_b) const {
  const Shape& shape = signature_.shape;
  Layout layout = {a_, b_, 4 * parts_offset_};
  const auto reserve = [&](Index bytes) {
    return std::exchange(layout.bytes, layout.bytes + round_up(bytes, kAlignment));
  };
  if (leaves_parts())
    reserve(4 * round_up(shape.m, 4) * shape.n * signature_.batch * config_.slices);
  const std::pair<Source&, int> operands[] = {{layout.a, shares_a ? 1 : signature_.batch},
                                              {layout.b, shares_b ? 1 : signature_.batch}};
  for (const auto& [source, copies] : operands)
    if (is_split())
      source.scales = reserve(4 * round_up(source.lines, 2) * config_.slices * copies) / 4;
  for (const auto& [source, copies] : operands) {
    if (!source.is_packed()) continue;
    const Index vectors = 8 * divide_up(shape.k, tile_k()) * source.lines;
    source.packed = reserve(16 * vectors * copies) / 16;
    source.packed_stride = copies == 1 ? 0 : vectors;
    source.groups = static_cast<cl_int>(std::min<Index>(Index{source.groups} * copies, INT_MAX));
  }
  if (is_split()) reserve(Index{4} * config_.tile_m);
  return layout;
}

// A tensor map needs aligned columns, and wgmma transposes only elements of 16 bits.
void WgmmaPlan::plan_packing(Source& source, bool is_wide, const runtime::Capabilities& device) {
  const Shape& shape = signature_.shape;
  if (!is_split() && is_wide && (source.is_across || size_of(shape.type) == 2)) return;
  const Index runs =
      is_split() ? config_.slices : divide_up(shape.k, Index{kPackBlocks} * tile_k());
  source.group_lines = 32;
  if (is_split())
    source.group_lines =
        split_strip_lines(source.is_across, source.lines * runs * signature_.batch, part_k_,
                          pack_items_ * pack_loads() * 8, device.compute_units);
  source.groups = static_cast<cl_int>(
      std::min<Index>(divide_up(source.lines, source.group_lines) * runs, INT_MAX));
}

// The kernels also count their groups in ints.
bool WgmmaPlan::is_within_limit(bool shares_a, bool shares_b) const {
  const Shape& shape = signature_.shape;
  const Layout layout = lay_out(shares_a, shares_b);
  const double limit = signature_.scratch_limit(shares_a, shares_b) * size_of(shape.type);
  return Index{layout.a.groups} + layout.b.groups + tiles() * config_.slices <= INT_MAX / 16 &&
         static_cast<double>(layout.bytes) <= limit;
}

bool WgmmaPlan::same_work(const WgmmaPlan& other) const { return config_ == other.config_; }

WgmmaPlan WgmmaPlan::in_miniature(const runtime::Capabilities& device) const {
  Signature small = signature_;
  small.batch = 1;
  // An odd m gives the call's own build where D is not aligned, unless a tensor map runs along m.
  const bool is_odd = !signature_.wide_c && (a_.is_packed() || a_.is_across);
  small.shape.m = config_.tile_m + (is_odd ? 17 : 16);
  small.shape.n = config_.tile_n + 16;
  small.shape.k = tile_k() * 7;
  KernelConfig config = config_;
  config.slices = std::min(config.slices, 2);
  WgmmaPlan plan(config, small, device);
  plan.pack_items_ = pack_items_;
  return plan;
}

Program WgmmaPlan::program_for(const Ending& ending) const {
  std::string options(runtime::kSm90aOption);
  define(options, "TYPE", static_cast<int>(signature_.shape.type));
  for (const auto& [name, source] : {std::pair{std::string("A"), a_}, {"B", b_}}) {
    define(options, name + "_PACKED", source.is_packed());
    define(options, name + "_ALONG", !source.is_packed() && !source.is_across);
  }
  define(options, "TILE_M", config_.tile_m);
  define(options, "TILE_N", config_.tile_n);
  define(options, "STAGES", config_.stages);
  define(options, "DIVIDED", config_.slices > 1);
  define(options, "BAND", 8 * config_.tile_m / config_.tile_n);
  define(options, "OUTPUT_TYPE", static_cast<int>(ending.output));
  define(options, "BIAS_TYPE", ending.bias_type);
  define(options, "ACTIVATION", static_cast<int>(ending.activation));
  define(options, "KEEPS_INPUT", ending.keeps_input);
  define(options, "HAS_BETA", ending.has_beta);
  define(options, "ROW_GAP", ending.is_wide ? 1 : 16);
  return {embedded::kWgmma, options};
}

// Parts leave their bare sums in the scratch, as the kernel `finish` reads them.
Problem WgmmaPlan::as_multiplied(const Problem& problem, cl_mem scratch) const {
  if (!leaves_parts()) return problem;
  const Index ld = round_up(problem.shape.m, 4);
  const Operand sums = {scratch, parts_offset_, static_cast<int>(ld), ld * problem.shape.n};
  return {problem.shape, problem.batch, 1, 0, problem.a, problem.b, sums};
}

cl_kernel WgmmaPlan::build(Queue& queue, const Problem& given) {
  if (!finish_ && leaves_parts())
    finish_ = queue.kernel(around_program(given.shape.type), "finish");
  if (!pack_ && (a_.is_packed() || b_.is_packed())) {
    Program program = {is_split() ? embedded::kWgmmaSplitPack : embedded::kWgmmaPack};
    define(program.options, "TYPE", static_cast<int>(signature_.shape.type));
    define(program.options, "ITEMS", pack_items_);
    define(program.options, "LOADS", pack_loads());
    pack_ = queue.kernel(program, "pack");
  }
  const Problem problem = as_multiplied(given, nullptr);
  const TypedProduct product = typed_product(problem, {});
  const Ending ending = {problem.output_type(),
                         product.has_bias ? product.bias_type : -1,
                         problem.epilogue.activation,
                         product.keeps_input != 0,
                         problem.beta != 0 || problem.scales.beta.memory,
                         product.is_wide_d != 0};
  cl_kernel& kernel = multiply_[ending];
  if (!kernel) kernel = queue.kernel(program_for(ending), "multiply");
  return kernel;
}

void WgmmaPlan::enqueue(Queue& queue, const Problem& problem, cl_mem scratch) {
  cl_kernel multiply = build(queue, problem);
  const auto located = [&](Source source, const Operand& operand) {
    source.offset = operand.offset;
    source.stride = signature_.batch == 1 ? 0 : operand.stride;
    source.ld = operand.ld;
    return source;
  };
  const Layout layout = lay_out(problem.a.stride == 0, problem.b.stride == 0);
  const Source a = located(layout.a, problem.a), b = located(layout.b, problem.b);
  if (pack_)
    queue.launch(pack_, Index{a.groups} + b.groups, pack_items_, a, b, problem.shape.k, part_k_,
                 static_cast<cl_int>(counters_), problem.a.memory, problem.b.memory, scratch);
  const Parts parts = {config_.slices, part_k_, scratch, parts_offset_};
  const Problem multiplied = as_multiplied(problem, scratch);
  TypedProduct product = typed_product(multiplied, parts);
  product.tiles_m = tiles_m_;
  product.tiles_n = tiles_n_;
  launch_with_memory(queue, multiply, groups_, 2 * config_.tile_n + 128, multiplied, parts, product,
                     a, b, problem.a.memory, problem.b.memory);
  if (finish_) launch_finish(queue, finish_, problem, parts);
}

bool WgmmaPlan::run(Queue& queue, const Problem& problem) {
  const bool shares_a = problem.a.stride == 0, shares_b = problem.b.stride == 0;
  if (problem.a.stride < 0 || problem.b.stride < 0 || !is_within_limit(shares_a, shares_b))
    return false;
  cl_mem scratch = queue.scratch(lay_out(shares_a, shares_b).bytes);
  if (scratch) enqueue(queue, problem, scratch);
  return scratch != nullptr;
}

} // namespace cuport::blas
