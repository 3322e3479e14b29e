#include "bench/workloads/product.h"

namespace cuport::bench {
namespace {

template <class T> double dot(const T* row, const std::vector<double>& vector) {
  double sum = 0;
  for (std::size_t index = 0; index < vector.size(); ++index)
    sum += static_cast<double>(row[index]) * vector[index];
  return sum;
}

template <class T>
std::vector<double> times(const Array<T>& matrix, const std::vector<double>& vector) {
  std::vector<double> result(matrix.size / vector.size());
  fill(Array<double>{.host = result.data(), .size = result.size()},
       [&](std::size_t row) { return dot(&matrix[row * vector.size()], vector); });
  return result;
}

// Summing k products of numbers in [-1, 1) one by one errs by about k / 10 roundings, and a row
// adds n such errors at random. This is over ten times that. Sums of integers are exact.
template <class T> double row_tolerance(int n, int k) {
  const double rounding = std::is_same_v<T, float> ? 0x1p-24 : 0x1p-44;
  return std::is_integral_v<T> ? 0 : 2 * rounding * (k + 8.0) * (std::sqrt(n) + 4);
}

template <class T, class Factor> Check check_of(const Product<T, Factor>& product) {
  std::vector<double> weights(product.n);
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const std::uint64_t bits = random_bits(3, index);
    weights[index] = (bits & 256 ? 1 : -1) * (1 + static_cast<double>(bits % 256) / 256);
  }
  return [product, weights, expected = times(product.a, times(product.b, weights))] {
    const double tolerance = row_tolerance<T>(product.n, product.k);
    return first_problem(product.m, [&](std::size_t row) {
      const double found = dot(&product.c[row * product.n], weights);
      return is_near(found, expected[row], tolerance)
                 ? std::string()
                 : mismatch("the weighted sum of row", row, found, expected[row]);
    });
  };
}

template <class T> T random_element(std::uint64_t seed, std::size_t index) {
  if constexpr (std::is_integral_v<T>) return static_cast<T>(random_bits(seed, index) % 17) - 8;
  // Tensor cores do not round sums as IEEE 754 does, so these are eighths, whose sums are exact.
  if constexpr (sizeof(T) == 2) return static_cast<T>(std::floor(8 * random_real(seed, index)) / 8);
  return static_cast<T>(random_real(seed, index));
}

} // namespace

template <class T, class Factor>
Product<T, Factor> set_up_product(Problem& problem, const Values& values, double scratch_count) {
  Product<T, Factor> product = {values.number("size", 0), values.number("size", 1),
                                values.number("size", 2)};
  const double m = product.m, n = product.n, k = product.k;
  const bool is_int = std::is_integral_v<T>;
  problem.work = {.size = std::round(std::cbrt(m * n * k)),
                  .operations = 2 * m * n * k,
                  .bytes = (m * k + k * n) * sizeof(Factor) + m * n * sizeof(T),
                  .arithmetic = is_int                ? "int"
                                : sizeof(Factor) == 2 ? matrix_arithmetic("half")
                                : sizeof(T) == 4      ? "float"
                                                      : "double",
                  .unit = is_int ? "GOPS" : "GFLOPS"};
  problem.reserve(2 * (m + n + k) * sizeof(double));
  product.a = problem.input<Factor>(m * k);
  product.b = problem.input<Factor>(k * n);
  product.c = problem.output<T>(m * n);
  product.scratch = problem.scratch<T>(problem.engine().is_host() ? 0 : scratch_count);
  fill(product.a, [](std::size_t index) { return random_element<Factor>(1, index); });
  fill(product.b, [](std::size_t index) { return random_element<Factor>(2, index); });
  problem.check = check_of(product);
  return product;
}

template Product<int> set_up_product(Problem&, const Values&, double);
template Product<float> set_up_product(Problem&, const Values&, double);
template Product<float, _Float16> set_up_product(Problem&, const Values&, double);
template Product<double> set_up_product(Problem&, const Values&, double);

} // namespace cuport::bench
