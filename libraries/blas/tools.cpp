#include "libraries/blas/tools.h"

#include "libraries/blas/api/product.h"
#include "libraries/blas/clblast.h"
#include "libraries/blas/embedded.h"
#include "libraries/blas/gemm/gemm.h"
#include "libraries/blas/typed/instruction.h"

#include <algorithm>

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

MatrixLoop matrix_loop(const std::string& type_name, std::uint64_t ones) {
  constexpr int kGroupSize = 256, kBlocks = 4, kSumsInBlock = 16 * 16;
  const auto type =
      static_cast<Type>(std::ranges::find(kTypeNames, type_name) - kTypeNames.begin());
  const runtime::Capabilities device = StreamQueue(nullptr).device();
  const Instruction instruction = matrix_instruction(type, device);
  if (instruction.kind == Instruction::Plain) return {};
  Program program = {embedded::kTypedPeak};
  define(program.options, "TYPE", static_cast<int>(type));
  define(program.options, "INSTRUCTION", instruction.kind);
  define(program.options, "GENERATION", instruction.generation);
  define(program.options, "GROUP_SIZE", kGroupSize);
  define(program.options, "BLOCKS", kBlocks);

  // Enough to fill the device many times over, and few enough for the sums to be exact.
  const int units = static_cast<int>(device.compute_units), threads = units * 24 * kGroupSize;
  const int steps = std::min(16 * units, 1024);
  const int products = steps * instruction.step_bytes(type) / size_of(type);
  const auto run = [=](float* results) {
    StreamQueue queue(nullptr);
    const Array array = queue.array(results, threads, sizeof(float), true);
    queue.launch(queue.kernel(program, "repeat_products"), threads / kGroupSize, kGroupSize, steps,
                 ones, array.memory, array.offset);
  };
  const int sums = kBlocks * kSumsInBlock / instruction.lanes(); // Of each thread.
  return {threads, 2.0 * threads * sums * products,
          static_cast<float>(products) + static_cast<float>(sums - 1) / 2, run};
}

} // namespace cuport::blas
