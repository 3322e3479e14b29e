#include "libraries/blas/typed/arguments.h"

#include <algorithm>
#include <bit>

namespace cuport::blas {
namespace {

cl_ulong scale_bits(double scale, Type output) {
  if (output == Type::Double) return std::bit_cast<cl_ulong>(scale);
  if (output == Type::Int32) return static_cast<cl_uint>(static_cast<cl_int>(scale));
  return std::bit_cast<cl_uint>(static_cast<float>(scale));
}

} // namespace

TypedProduct typed_product(const Problem& problem, const Parts& parts) {
  const Epilogue& epilogue = problem.epilogue;
  const Type output = problem.output_type();
  const auto& [alpha, beta, scale_type] = problem.scales;
  return {.a_offset = problem.a.offset,
          .b_offset = problem.b.offset,
          .a_stride = problem.a.stride,
          .b_stride = problem.b.stride,
          .lda = problem.a.ld,
          .ldb = problem.b.ld,
          .c = steps_of(epilogue.addend.memory ? epilogue.addend : problem.c),
          .d = steps_of(problem.c),
          .bias = steps_of(epilogue.bias),
          .auxiliary = steps_of(epilogue.auxiliary),
          .parts_offset = parts.offset,
          .alpha = alpha.memory ? alpha.offset : scale_bits(problem.alpha, output),
          .beta = beta.memory ? beta.offset : scale_bits(problem.beta, output),
          .m = problem.shape.m,
          .n = problem.shape.n,
          .k = problem.shape.k,
          .batch = problem.batch,
          .parts = static_cast<cl_int>(parts.count),
          .part_k = parts.count > 1 ? static_cast<cl_int>(parts.k) : problem.shape.k,
          .output_type = static_cast<cl_int>(output),
          .bias_type = static_cast<cl_int>(epilogue.bias_type),
          .alpha_type = alpha.memory ? static_cast<cl_int>(scale_type) : -1,
          .beta_type = beta.memory ? static_cast<cl_int>(scale_type) : -1,
          .has_bias = epilogue.bias.memory != nullptr,
          .keeps_input = epilogue.auxiliary.memory && epilogue.activation == Activation::Gelu,
          .activation = static_cast<cl_int>(epilogue.activation),
          .is_wide_d = problem.c.is_aligned(4)};
}

void launch_typed(const Queue& queue, cl_kernel multiply, const TypedKernel& member,
                  const Problem& problem, const Parts& parts) {
  TypedProduct product = typed_product(problem, parts);
  product.tiles_m = static_cast<cl_int>(divide_up(problem.shape.m, member.tile_m()));
  product.tiles_n = static_cast<cl_int>(divide_up(problem.shape.n, member.tile_n()));
  const Index groups = Index{product.tiles_m} * product.tiles_n * problem.batch * parts.count;
  const auto launch = [&](const auto&... more) {
    launch_with_memory(queue, multiply, groups, member.group_size(), problem, parts, product,
                       problem.a.memory, problem.b.memory, more...);
  };
  member.config().vector ? launch(parts.counters ? parts.counters : problem.c.memory) : launch();
}

void launch_finish(const Queue& queue, cl_kernel finish, const Problem& problem,
                   const Parts& parts) {
  const std::size_t size = around_group_size(queue);
  const Index items = divide_up(problem.shape.m, 4) * problem.shape.n * problem.batch;
  launch_with_memory(queue, finish, divide_up(items, static_cast<Index>(size)), size, problem,
                     parts, typed_product(problem, parts));
}

std::size_t around_group_size(const Queue& queue) {
  return std::min<std::size_t>(128, queue.device().max_group_size);
}

} // namespace cuport::blas
