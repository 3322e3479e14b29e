#include "libraries/blas/tools.h"

#include "libraries/blas/api/product.h"
#include "libraries/blas/clblast.h"
#include "libraries/blas/gemm/gemm.h"

namespace cuport::blas {

const char* last_label() { return product_label; }

ClblastOutcome clblast_sgemm(bool transpose_a, bool transpose_b, int m, int n, int k,
                             const float* a, const float* b, float* c) {
  if (!has_clblast()) return ClblastOutcome::NotInstalled;
  StreamQueue queue(nullptr);
  const auto operand = [&](auto* matrix, int rows, int columns, bool is_transposed) {
    const auto [memory, offset] =
        queue.array(matrix, Index{rows} * columns, sizeof(float), matrix == c);
    return Operand{memory, offset, is_transposed ? columns : rows};
  };
  const Problem problem = {.shape = {m, n, k, transpose_a, transpose_b},
                           .a = operand(a, m, k, transpose_a),
                           .b = operand(b, k, n, transpose_b),
                           .c = operand(c, m, n, false)};
  return multiply_with_clblast(queue, problem, true) ? ClblastOutcome::Enqueued
                                                     : ClblastOutcome::DoesNotFit;
}

} // namespace cuport::blas
