// One product: D = alpha * op(A) * op(B) + beta * C, column-major, for each of a batch.
#pragma once

#include "libraries/blas/gemm/types.h"
#include "libraries/blas/queue.h"

#include <compare>
#include <optional>

namespace cuport::blas {

// Offsets and strides count elements.
struct Operand {
  cl_mem memory = nullptr;
  Index offset = 0;
  int ld = 0;
  Index stride = 0;   // From one product of the batch to the next.
  Index row_step = 1; // Only the typed kernels heed it, and not in A and B.

  bool is_aligned(int unit) const { return (offset | ld | stride) % unit == 0 && row_step == 1; }
  bool operator==(const Operand&) const = default;
};

// C is m x n. Every size is positive.
struct Shape {
  int m = 1, n = 1, k = 1;
  bool transpose_a = false, transpose_b = false;
  Type type = Type::Float; // Of A and B.
  bool is_gemv = false;    // Then n is 1, and the vectors' elements may lie apart.

  // What the SGEMM family can do.
  bool is_sgemm() const { return type == Type::Float && !is_gemv; }
  bool suits_clblast() const { return !is_gemv && (type == Type::Float || type == Type::Double); }
  // The rows of A and of B as they are stored.
  int rows_of_a() const { return transpose_a ? k : m; }
  int rows_of_b() const { return transpose_b ? n : k; }

  bool operator==(const Shape&) const = default;
  auto operator<=>(const Shape&) const = default;
};

// All that the choice of kernels depends on.
struct Signature {
  Shape shape;
  int batch = 1;
  bool wide_a = false, wide_b = false, wide_c = false; // Columns are whole, aligned vectors.
  bool shares_a = false, shares_b = false;             // One matrix serves a batch of several.

  bool operator==(const Signature&) const = default;
  auto operator<=>(const Signature&) const = default;

  // The most scratch that a call may take, in elements of A's type: as many as its operands have.
  // Each flag counts an operand once for the whole batch.
  double scratch_limit(bool a_once = false, bool b_once = false) const {
    const double m = shape.m, n = shape.n, k = shape.k;
    return m * k * (a_once ? 1 : batch) + k * n * (b_once ? 1 : batch) + m * n * batch;
  }
};

// As kernels/typed/result.cl numbers them.
enum class Activation : std::uint8_t { None, Relu, Gelu, GeluSlope };

// What cuBLASLt adds: D = activation(alpha * op(A) * op(B) + beta * C + bias).
struct Epilogue {
  Operand addend; // C, where it is not D.
  Operand bias;   // A step of zero repeats it.
  Type bias_type = Type::Float;
  Activation activation = Activation::None;
  Operand auxiliary; // GELU's input. Gelu writes it if it is given, and GeluSlope reads it.

  bool follows_product() const { return bias.memory || activation != Activation::None; }
};

// Alpha and beta where they lie on the device, so that only kernels can read them.
struct Scales {
  Operand alpha, beta;
  Type type = Type::Float;
};

struct Problem {
  Shape shape;
  int batch = 1;
  double alpha = 1, beta = 0;
  Operand a, b, c;            // `c` is written.
  std::optional<Type> output; // The type of C and D, if it is not that of the sums.
  Epilogue epilogue;
  Scales scales; // Each that has memory takes the place of `alpha` or `beta`.

  Type output_type() const { return output.value_or(sum_type(shape.type)); }

  Signature signature() const {
    const int unit = per_vector(shape.type);
    return {shape,
            batch,
            a.is_aligned(unit) && shape.rows_of_a() % unit == 0,
            b.is_aligned(unit) && shape.rows_of_b() % unit == 0,
            c.is_aligned(4) && shape.m % 4 == 0,
            batch > 1 && a.stride == 0,
            batch > 1 && b.stride == 0};
  }
};

} // namespace cuport::blas
