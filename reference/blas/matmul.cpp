// cuBLASLt's product, with its epilogues.
#include "libraries/lt_matmul.h"
#include "reference/blas/products.h"

#include <numbers>

namespace cuport::reference::blas {
namespace {

// GELU as cuBLASLt has it, by the approximation with tanh.
struct Gelu {
  explicit Gelu(double x) {
    const double scale = std::sqrt(2 / std::numbers::pi), cubic = 0.044715;
    const double t = std::tanh(scale * (x + cubic * x * x * x));
    value = x * (1 + t) / 2;
    slope = (1 + t) / 2 + x * (1 - t * t) * scale * (1 + 3 * cubic * x * x) / 2;
  }

  double value, slope;
};

void set(const Matrix& matrix, Index i, Index j, Number value) {
  matrix.set(matrix.is_transposed ? j : i, matrix.is_transposed ? i : j, value);
}

// The elements of a column come in order.
Number through_mask(const Matrix& mask, Index i, Index j, Number x, bool makes_it) {
  std::byte& bits = mask.numbers.start[j * mask.leading * mask.numbers.size + i / 8];
  const std::byte own = std::byte{1} << i % 8;
  if (!makes_it) return (bits & own) == own ? x : 0;
  if (i % 8 == 0) bits = {};
  if (x.re > 0) bits |= own;
  return x;
}

Number scale_of(Operands& in, const std::string& name) {
  return in.integer(name) != 0 ? in.numbers(name, 1)[0] : Number(1);
}

void sum_rows(const Matrix& matrix, const Numbers& sums) {
  for (Index i = 0; i < matrix.height(); ++i) {
    Number sum;
    for (Index j = 0; j < matrix.width(); ++j) sum += matrix(i, j);
    sums.set(i, sum);
  }
}

} // namespace

void matmul(Operands& in) {
  const libraries::LtEpilogue epilogue(static_cast<int>(in.integer("epilogue")));
  const Index m = in.size("m"), n = in.size("n"), k = in.size("k");
  if (m == 0 || n == 0) return;
  const Number alpha = in.scalar("alpha") * scale_of(in, "scale_a") * scale_of(in, "scale_b");
  const Number beta = in.scalar("beta") * scale_of(in, "scale_c");
  const Number scale_d = scale_of(in, "scale_d");
  const bool has_amax = in.integer("amax") != 0;
  const Numbers amax = in.numbers("amax", has_amax ? 1 : 0);
  const Matrix a = in.operand("a", "op_a", m, k), b = in.operand("b", "op_b", k, n);
  const Matrix d = in.operand("d", "op_d", m, n), c = beta == 0 ? d : in.operand("c", "op_c", m, n);
  const Matrix kept = epilogue.has_mask
                          ? in.general("auxiliary", (m - 1) / (8 * d.numbers.size) + 1, n)
                      : epilogue.has_auxiliary ? in.operand("auxiliary", "op_d", m, n)
                                               : d;
  const Numbers bias = in.numbers("bias", epilogue.adds_bias ? m : 0);
  const Numbers gradient = in.numbers("gradient", !epilogue.summed         ? 0
                                                  : epilogue.summed == 'b' ? n
                                                                           : m);
  double largest = has_amax && in.member > 0 ? amax[0].re : 0;
  Column sums(m * n);
  if (alpha != 0) add_product(a, b, sums);
  for (Index j = 0; j < n; ++j) {
    for (Index i = 0; i < m; ++i) {
      Number x = alpha * sums[j * m + i] + scaled(beta, [&] { return c(i, j); });
      if (epilogue.adds_bias) x += bias[i];
      if (epilogue.is_relu && x.re < 0) x = 0;
      if (epilogue.has_mask) x = through_mask(kept, i, j, x, epilogue.is_relu);
      if (epilogue.is_gelu && epilogue.has_auxiliary) set(kept, i, j, x);
      if (epilogue.is_gelu) x = Gelu(x.re).value;
      if (epilogue.is_gelu_slope) x = x * Gelu(kept(i, j).re).slope;
      largest = std::fmax(largest, std::abs(x.re));
      set(d, i, j, scale_d == 1 ? x : scale_d * x);
    }
  }
  if (has_amax) amax.set(0, largest);
  if (epilogue.summed)
    sum_rows(epilogue.summed == 'a' ? a : epilogue.summed == 'b' ? b.transposed() : d, gradient);
}

} // namespace cuport::reference::blas
