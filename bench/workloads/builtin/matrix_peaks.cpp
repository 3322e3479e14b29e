// The probes of the matrix units, for the workloads that use those. All factors are ones, which
// draw less power than other numbers, so the clock stays high.
#include "bench/workloads/libraries.h"
#include "bench/workloads/workload.h"
#include "support/narrow_floats.h"

#include <algorithm>
#include <bit>

namespace cuport::bench::matrix_peaks {
namespace {

template <class T> Check all_equal_to(const Array<T>& out, T expected) {
  return [=] {
    return first_problem(out.size, [&](std::size_t index) {
      return out[index] == expected ? std::string()
                                    : mismatch("element", index, out[index], expected);
    });
  };
}

template <class Factor>
void repeat_instruction(Problem& problem, const Values& values, Factor one) {
  std::array<Factor, sizeof(std::uint64_t) / sizeof(Factor)> ones{};
  ones.fill(one);
  const blas::MatrixLoop loop =
      matrix_loop(values.text("type"), std::bit_cast<std::uint64_t>(ones));
  if (loop.threads == 0) throw Unfit("this side has no matrix instruction for that type");
  problem.work.operations = loop.operations;
  const Array<float> out = problem.output<float>(loop.threads);
  problem.check = all_equal_to(out, loop.result);
  problem.define("kernel", [=] { loop.run(out.device); });
}

// A library may have instructions that the loop lacks, as cuBLAS has on an H100. `stored` gives the
// bits of a number in the result's type, in which the sums are exact.
template <class Factor, class Stored>
void multiply_ones(Problem& problem, GemmType type, Factor one, Stored stored) {
  using Result = decltype(stored(0));
  // Every processor gets the same number of tiles. Doubles are very slow on many cards.
  const int processors = problem.device().processors, m = (processors + 1) / 2 * 128;
  const int n = std::min(processors, type == GemmType::Double ? 16 : 64) * 128, k = n;
  problem.work.operations = 2.0 * m * n * k;
  const Array<Factor> a = problem.input<Factor>(1.0 * m * k);
  const Array<Factor> b = problem.input<Factor>(1.0 * n * k);
  const Array<Result> c = problem.output<Result>(1.0 * m * n);
  for (const Array<Factor>& factors : {a, b}) fill(factors, [=](std::size_t) { return one; });
  problem.check = all_equal_to(c, stored(k));
  problem.define("kernel", [=] { cublas_gemm(type, m, n, k, a.device, b.device, c.device); });
}

template <class Factor, class Stored>
void set_up_as(Problem& problem, const Values& values, GemmType type, Stored stored) {
  const auto one = static_cast<Factor>(stored(1));
  if (values.text("probe") == "instruction") return repeat_instruction(problem, values, one);
  multiply_ones(problem, type, one, stored);
}

void set_up(Problem& problem, const Values& values) {
  using enum GemmType;
  if (problem.device().kind == "cpu") throw Unfit("it is a probe for GPUs");
  const std::string type = values.text("type");
  problem.work.arithmetic = matrix_arithmetic(type);
  const auto narrow = [](const support::NarrowFloat& format) {
    return [&format](int number) { return static_cast<std::uint16_t>(format.bits_of(number)); };
  };
  if (type == "half") set_up_as<std::uint16_t>(problem, values, Half, narrow(support::kHalf));
  if (type == "bfloat16")
    set_up_as<std::uint16_t>(problem, values, Bfloat16, narrow(support::kBfloat16));
  if (type == "tf32") set_up_as<float>(problem, values, Tf32, [](int x) { return float(x); });
  if (type == "double") set_up_as<double>(problem, values, Double, [](int x) { return double(x); });
  if (type == "int8") set_up_as<std::int8_t>(problem, values, Int8, [](int x) { return x; });
}

std::string parse_type(const std::string& text) {
  return parse_choice(text, {"half", "bfloat16", "tf32", "int8", "double"});
}

constexpr const char* kProbes = "instruction,product";

std::string parse_probe(const std::string& text) {
  return parse_choice(text, {"instruction", "product"});
}

const bool kAdded = add_workload({
    .name = "matrix-roofline",
    .position = -1,
    .axes = {{"type", "", parse_type, "half", "half", "half"},
             {"probe", "", parse_probe, kProbes, kProbes, kProbes}},
    .variants = {{"kernel"}},
    .set_up = set_up,
});

} // namespace
} // namespace cuport::bench::matrix_peaks
