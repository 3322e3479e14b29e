// The arguments of the typed kernels. kernels/typed/result.cl explains their fields.
#pragma once

#include "libraries/blas/typed/kernel.h"

namespace cuport::blas {

struct TypedSteps {
  cl_long offset, row_step, column_step, batch_step;
};

inline TypedSteps steps_of(const Operand& operand) {
  return {operand.offset, operand.row_step, operand.ld, operand.stride};
}

struct TypedProduct {
  cl_long a_offset, b_offset, a_stride, b_stride, lda, ldb;
  TypedSteps c, d, bias, auxiliary;
  cl_long parts_offset;
  cl_ulong alpha, beta;
  cl_int m, n, k, batch;
  cl_int tiles_m, tiles_n;
  cl_int parts, part_k;
  cl_int output_type, bias_type, alpha_type, beta_type;
  cl_int has_bias, keeps_input, activation;
  cl_int is_wide_d;
};

// How k is divided, and where the parts' sums go. A count of zero leaves the product out.
struct Parts {
  Index count = 1, k = 0;
  cl_mem memory = nullptr;
  Index offset = 0;          // In sums.
  cl_mem counters = nullptr; // For a kernel that counts.
};

// With no tiles yet.
TypedProduct typed_product(const Problem& problem, const Parts& parts);

// Adds the memory that result.cl reads and writes. Some drivers refuse a null buffer.
template <class... First>
void launch_with_memory(const Queue& queue, cl_kernel kernel, Index groups, std::size_t group_size,
                        const Problem& problem, const Parts& parts, const First&... first) {
  const auto or_d = [&](cl_mem memory) { return memory ? memory : problem.c.memory; };
  const Epilogue& epilogue = problem.epilogue;
  const Scales& scales = problem.scales;
  queue.launch(kernel, groups, group_size, first..., or_d(epilogue.addend.memory), problem.c.memory,
               or_d(epilogue.bias.memory), or_d(epilogue.auxiliary.memory), or_d(parts.memory),
               or_d(scales.alpha.memory), or_d(scales.beta.memory));
}

// Enqueues the kernel `multiply` of the member's program.
void launch_typed(const Queue& queue, cl_kernel multiply, const TypedKernel& member,
                  const Problem& problem, const Parts& parts);

// Enqueues the kernel `finish`.
void launch_finish(const Queue& queue, cl_kernel finish, const Problem& problem,
                   const Parts& parts);

// For the kernels of around_program().
std::size_t around_group_size(const Queue& queue);

} // namespace cuport::blas
