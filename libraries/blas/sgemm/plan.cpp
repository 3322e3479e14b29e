#include "libraries/blas/sgemm/plan.h"

#include "libraries/blas/embedded.h"
#include "libraries/blas/sgemm/arguments.h"
#include "libraries/blas/sgemm/choice.h"
#include "libraries/blas/sgemm/model.h"

namespace cuport::blas {
namespace {

constexpr int kPackSide = 64; // As in kernels/sgemm_pack.cl.

cl_kernel pack_kernel(Queue& queue, Layout layout, int tile) {
  Program program = {embedded::kPack};
  define(program.options, "LAYOUT", static_cast<int>(layout));
  define(program.options, "TILE", tile);
  return queue.kernel(program, "pack");
}

} // namespace

Plan::Plan(const Method& method, const Signature& signature, const runtime::Capabilities& device)
    : Plan(job_for(method, signature, device), device) {
  fill_ = method.fill;
}

Plan::Plan(const Job& job, const runtime::Capabilities& device)
    : job_(job), program_(sgemm_program(job.kernel, job.a(), job.b(), device)) {}

double Plan::estimate(const runtime::Capabilities& device) const {
  return microseconds(job_, costs_of(job_, fill_, device), device);
}

bool Plan::same_work(const Plan& other) const {
  return program_.options == other.program_.options && job_.schedule == other.job_.schedule;
}

void Plan::build(Queue& queue, const Problem& /*problem*/) {
  const auto& [call, kernel, schedule] = job_;
  if (schedule.pack_a) pack_a_ = pack_kernel(queue, layout_of_a(call.shape), kernel.tile_m);
  if (schedule.pack_b) pack_b_ = pack_kernel(queue, layout_of_b(call.shape), kernel.tile_n);
  if (schedule.shared_tiles > 0 && !schedule.is_counted) sum_ = queue.kernel(program_, "sum_parts");
  multiply_ = queue.kernel(program_, "sgemm");
}

// Returns the problem with the packed copies for its operands.
Problem Plan::pack(Queue& queue, Problem problem, cl_mem scratch) const {
  const int k = problem.shape.k;
  const auto pack_one = [&](cl_kernel kernel, Operand& operand, int extent, int tile,
                            Index offset) {
    if (!kernel) return;
    const Index copies = operand.stride == 0 ? 1 : problem.batch, padded = round_up(extent, tile);
    const Index squares = divide_up(padded, kPackSide) * divide_up(k, kPackSide);
    const Lines lines = {operand.offset, operand.stride, offset, extent, k, operand.ld};
    queue.launch(kernel, squares * copies, kPackItems, lines, operand.memory, scratch);
    operand = {scratch, offset, tile, copies == 1 ? 0 : padded * k};
  };
  pack_one(pack_a_, problem.a, problem.shape.m, job_.kernel.tile_m, 0);
  pack_one(pack_b_, problem.b, problem.shape.n, job_.kernel.tile_n, job_.b_offset());
  return problem;
}

void Plan::sum_parts(Queue& queue, const Product& product, cl_mem c, cl_mem scratch) const {
  const cl_int ways = job_.sum_ways();
  const Index groups = product.shared_tiles * divide_up(job_.tile_floats() / 4 * ways, kSumItems);
  queue.launch(sum_, groups, kSumItems, product, c, scratch, ways);
}

bool Plan::run(Queue& queue, const Problem& problem) {
  const Schedule& schedule = job_.schedule;
  // Some drivers refuse a null buffer, even one that is not used.
  cl_mem scratch = scratch_bytes() > 0 ? queue.scratch(scratch_bytes()) : problem.c.memory;
  cl_mem counters = schedule.is_counted ? queue.counters() : problem.c.memory;
  if (!scratch || !counters) return false;
  if (!multiply_) build(queue, problem);

  const Problem packed = pack(queue, problem, scratch);
  Product product = product_of(packed, job_.kernel.tile_m, job_.kernel.tile_n);
  if (schedule.shared_tiles > 0) {
    product.parts_offset = job_.parts_offset();
    product.shared_tiles = static_cast<cl_int>(schedule.shared_tiles);
    product.whole_tiles -= product.shared_tiles;
    product.part_k = static_cast<cl_int>(schedule.part_k);
    product.is_counted = schedule.is_counted;
  }
  queue.launch(multiply_, job_.groups(), group_size_of(job_.kernel), product, packed.a.memory,
               packed.b.memory, problem.c.memory, scratch, counters);
  if (sum_) sum_parts(queue, product, problem.c.memory, scratch);
  return true;
}

} // namespace cuport::blas
