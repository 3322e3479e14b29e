// The workload "gemm": cuport's matrix product in every type, beside cuBLAS's.
#include "bench/workloads/libraries.h"
#include "bench/workloads/workload.h"
#include "support/narrow_floats.h"

#include <algorithm>

namespace cuport::bench::gemm {
namespace {

// How one type is stored, and how far a sum of it may be off.
template <class Stored> struct Plain {
  using Bits = Stored;
  static Bits from(double value) {
    return static_cast<Bits>(std::is_integral_v<Bits> ? value * 127 : value);
  }
  static double value(Bits bits) { return bits; }
};

template <const support::NarrowFloat& kFormat> struct Narrow {
  using Bits = std::uint16_t;
  static Bits from(double value) { return kFormat.bits_of(value); }
  static double value(Bits bits) {
    static const std::vector<float> all = [] {
      std::vector<float> values(1 << 16);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = kFormat.value_of(i);
      return values;
    }();
    return all[bits];
  }
};

// Each matrix is lines that lie one after another: the rows of A, and the columns of B and of C.
template <class Type> struct Lines {
  Array<typename Type::Bits> array;
  std::size_t length;

  double at(std::size_t line, std::size_t index) const {
    return Type::value(array[line * length + index]);
  }
  double dot(std::size_t line, const std::vector<double>& vector) const {
    double sum = 0;
    for (std::size_t index = 0; index < length; ++index) sum += at(line, index) * vector[index];
    return sum;
  }
};

// The root mean square of the errors of some elements, over that of the elements.
template <class In, class Out>
double sampled_error(const Lines<In>& a, const Lines<In>& b, const Lines<Out>& c) {
  double errors = 0, sizes = 0;
  for (std::size_t sample = 0; sample < 2048; ++sample) {
    const std::size_t place = random_bits(4, sample) % c.array.size;
    const std::size_t row = place % c.length, column = place / c.length;
    double exact = 0;
    for (std::size_t p = 0; p < a.length; ++p) exact += a.at(row, p) * b.at(column, p);
    errors += std::pow(c.at(column, row) - exact, 2);
    sizes += exact * exact;
  }
  return errors == 0 ? 0 : std::sqrt(errors / sizes);
}

// For a random x, each element of x C must equal that of (x A) B. `rounding` is the type's.
template <class In, class Out>
Check check_of(Problem& problem, const Lines<In>& a, const Lines<In>& b, const Lines<Out>& c,
               double rounding) {
  const std::size_t m = c.length, k = a.length;
  std::vector<double> weights(m), inner(k);
  for (std::size_t row = 0; row < m; ++row) weights[row] = random_bits(3, row) % 2 ? 1 : -1;
  parallel_for(k, [&](std::size_t first, std::size_t end) {
    for (std::size_t row = 0; row < m; ++row)
      for (std::size_t p = first; p < end; ++p) inner[p] += weights[row] * a.at(row, p);
  });
  // An element is about sqrt(k) / 3 in size, and is rounded once to its type. Its sum takes k
  // roundings, which matrix units may all make toward zero.
  const double each = rounding + std::min(rounding, 0x1p-24) * (k + 8.0);
  const double tolerance = 2 * each * (std::sqrt(m) + 4) * std::sqrt(k);
  return [=, &problem] {
    problem.error = sampled_error(a, b, c);
    return first_problem(c.array.size / m, [&](std::size_t column) {
      const double found = c.dot(column, weights), expected = b.dot(column, inner);
      return is_near(found, expected, tolerance)
                 ? std::string()
                 : mismatch("the weighted sum of column", column, found, expected);
    });
  };
}

// Where matrix units multiply floats, they are no faster than plain arithmetic can be.
std::string matrix_type(const Values& values) {
  return values.text("type") == "float" ? "" : values.text("type");
}

template <class In, class Out>
void set_up_as(Problem& problem, const Values& values, GemmType type, double rounding) {
  using Factor = typename In::Bits;
  using Result = typename Out::Bits;
  const int m = values.number("size", 0), n = values.number("size", 1),
            k = values.number("size", 2);
  const std::string units = matrix_type(values);
  problem.work = {.size = std::round(std::cbrt(1.0 * m * n * k)),
                  .operations = 2.0 * m * n * k,
                  .bytes = (1.0 * m + n) * k * sizeof(Factor) + 1.0 * m * n * sizeof(Result),
                  .arithmetic = units.empty() ? "float" : matrix_arithmetic(units),
                  .unit = type == GemmType::Int8 ? "GOPS" : "GFLOPS"};
  const Array<Factor> a = problem.input<Factor>(1.0 * m * k),
                      b = problem.input<Factor>(1.0 * n * k);
  const Array<Result> c = problem.output<Result>(1.0 * m * n);
  fill(a, [](std::size_t index) { return In::from(random_real(1, index)); });
  fill(b, [](std::size_t index) { return In::from(random_real(2, index)); });
  problem.check =
      check_of<In, Out>(problem, {a, a.size / m}, {b, b.size / n}, {c, c.size / n}, rounding);
  for (const char* name : {"cublas", "tuned"})
    problem.define(name, [=] { cublas_gemm(type, m, n, k, a.device, b.device, c.device); });
}

void set_up(Problem& problem, const Values& values) {
  using enum GemmType;
  using Halves = Narrow<support::kHalf>;
  using Bfloats = Narrow<support::kBfloat16>;
  const std::string type = values.text("type");
  if (type == "float") set_up_as<Plain<float>, Plain<float>>(problem, values, Float, 0x1p-24);
  if (type == "tf32") set_up_as<Plain<float>, Plain<float>>(problem, values, Tf32, 0x1p-10);
  if (type == "double") set_up_as<Plain<double>, Plain<double>>(problem, values, Double, 0x1p-50);
  if (type == "half") set_up_as<Halves, Halves>(problem, values, Half, 0x1p-11);
  if (type == "bfloat16") set_up_as<Bfloats, Bfloats>(problem, values, Bfloat16, 0x1p-8);
  if (type == "int8") set_up_as<Plain<std::int8_t>, Plain<int>>(problem, values, Int8, 0);
}

std::string parse_type(const std::string& text) {
  return parse_choice(text, {"float", "double", "half", "bfloat16", "tf32", "int8"});
}

const bool kAdded = add_workload({
    .name = "gemm",
    .summary = "C = A B by cublasGemmEx, in every type, with its error",
    .position = 9,
    .axes = {{"size", "N or MxNxK", parse_product, "128", "128,512", "1024,4096,8192"},
             {"type", "float, double, half, bfloat16, tf32 or int8", parse_type, "half",
              "half,bfloat16,tf32,int8,float,double", "half,bfloat16,tf32,int8,float,double"}},
    .variants = {{.name = "cublas", .role = Role::Library, .api = "cuda"},
                 {.name = "tuned", .role = Role::Library, .api = "opencl", .versus = "cublas"}},
    .set_up = set_up,
    .matrix_type = matrix_type,
});

} // namespace
} // namespace cuport::bench::gemm
