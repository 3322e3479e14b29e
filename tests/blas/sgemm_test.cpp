// The SGEMM engine on a bare queue, against double precision. The cases are seeded, and each
// repetition that --gtest_repeat asks for draws new ones.
#include "libraries/blas/gemm/gemm.h"
#include "libraries/blas/gemm/tuning_file.h"
#include "libraries/blas/sgemm/measured.h"
#include "libraries/blas/sgemm/split.h"
#include "libraries/blas/tune/bare_queue.h"
#include "libraries/blas/tune/candidates.h"

#include <cblas.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

namespace cuport::blas {
namespace {

std::mt19937 generator(2024);

int between(int least, int most) {
  return least + static_cast<int>(generator() % (most - least + 1));
}

BareQueue& queue() {
  static auto* const shared = new BareQueue(default_device());
  return *shared;
}

// A problem with its numbers. Whatever lies around and between the operands' columns is NaN.
struct Case {
  Problem problem;
  std::vector<float> a, b, c;

  float& at_a(int row, int p) { return element(a, problem.a, problem.shape.transpose_a, row, p); }
  float& at_b(int p, int column) {
    return element(b, problem.b, problem.shape.transpose_b, p, column);
  }

  static float& element(std::vector<float>& values, const Operand& operand, bool flip, Index i,
                        Index j) {
    return values[operand.offset + (flip ? j + i * operand.ld : i + j * operand.ld)];
  }
};

std::vector<float> lay_out(Operand& operand, int rows, int columns, int batch, int unit,
                           bool is_input) {
  operand.offset = Index{unit} * between(0, 5);
  operand.ld = rows + unit * between(0, 3);
  const bool shared = is_input && between(0, 3) == 0;
  operand.stride =
      batch == 1 || shared ? 0 : Index{operand.ld} * columns + Index{unit} * between(0, 2);
  std::vector<float> values(
      operand.offset + operand.stride * (batch - 1) + Index{operand.ld} * columns + 8, NAN);
  std::uniform_real_distribution<float> number(-1, 1);
  for (int index = 0; index < batch; ++index)
    for (Index column = 0; column < columns; ++column)
      std::generate_n(&values[operand.offset + index * operand.stride + column * operand.ld], rows,
                      [&] { return number(generator); });
  return values;
}

// With a unit of 4, every operand allows aligned vectors if the shape does.
Case case_of(const Shape& shape, int batch, int unit, double beta = between(0, 1) ? 0 : 0.75) {
  const auto& [m, n, k, flip_a, flip_b, type, is_gemv] = shape;
  Case made = {{shape, batch, between(0, 1) ? 1 : -1.5F, beta}};
  made.a = lay_out(made.problem.a, flip_a ? k : m, flip_a ? m : k, batch, unit, true);
  made.b = lay_out(made.problem.b, flip_b ? n : k, flip_b ? k : n, batch, unit, true);
  made.c = lay_out(made.problem.c, m, n, batch, unit, false);
  if (made.problem.beta == 0) std::ranges::fill(made.c, NAN);
  return made;
}

// Small, square, thin or deep.
Case random_case(bool flip_a, bool flip_b, int unit) {
  constexpr int kLimits[][3] = {{9, 9, 9},     {150, 150, 70}, {600, 12, 90},
                                {12, 600, 90}, {40, 40, 1500}, {280, 280, 20}};
  const int* most = kLimits[generator() % std::size(kLimits)];
  const auto size = [&](int limit) { return static_cast<int>(round_up(between(1, limit), unit)); };
  return case_of({size(most[0]), size(most[1]), size(most[2]), flip_a, flip_b},
                 between(0, 3) ? 1 : between(2, 4), unit);
}

// The whole of C's memory after the call, or with `sizes` the same of every number's magnitude.
std::vector<double> in_double(const Case& given, bool sizes) {
  const auto widen = [&](const std::vector<float>& values) {
    std::vector<double> wide(values.begin(), values.end());
    for (double& value : wide) value = sizes ? std::abs(value) : value;
    return wide;
  };
  const auto& [shape, batch, alpha, beta, in_a, in_b, in_c, output, epilogue, scales] =
      given.problem;
  const std::vector<double> a = widen(given.a), b = widen(given.b);
  std::vector<double> c = widen(given.c);
  for (int i = 0; i < batch; ++i)
    cblas_dgemm(CblasColMajor, shape.transpose_a ? CblasTrans : CblasNoTrans,
                shape.transpose_b ? CblasTrans : CblasNoTrans, shape.m, shape.n, shape.k,
                sizes ? std::abs(alpha) : alpha, &a[in_a.offset + i * in_a.stride], in_a.ld,
                &b[in_b.offset + i * in_b.stride], in_b.ld, beta, &c[in_c.offset + i * in_c.stride],
                in_c.ld);
  return c;
}

std::vector<float> run(const Case& given, const std::function<void(const Problem&)>& multiply) {
  const runtime::ClMemory a = queue().upload(given.a), b = queue().upload(given.b),
                          c = queue().upload(given.c);
  Problem problem = given.problem;
  problem.a.memory = a.get();
  problem.b.memory = b.get();
  problem.c.memory = c.get();
  multiply(problem);
  return queue().download(c.get(), given.c.size());
}

// Within a few FP32 roundings of the sum of the terms' magnitudes, which TF32 is far from.
testing::AssertionResult agrees(const Case& given, const std::vector<float>& found) {
  const std::vector<double> exact = in_double(given, false), sizes = in_double(given, true);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] == exact[i] || (std::isnan(exact[i]) && std::isnan(found[i]))) continue;
    if (std::isfinite(exact[i]) && std::abs(found[i] - exact[i]) <= 0x1p-19 * sizes[i]) continue;
    return testing::AssertionFailure()
           << to_text(given.problem.shape) << ", batch " << given.problem.batch << ": element " << i
           << " is " << found[i] << ", not " << exact[i];
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult is_right(Gemm& sgemm, const Case& given) {
  return agrees(given, run(given, [&](const Problem& problem) { sgemm.run(queue(), problem); }));
}

// The cases share their transposes and alignment, and so mostly one build.
void expect_right(const Method& method, int cases) {
  SCOPED_TRACE(to_text(method));
  const bool flip_a = between(0, 1), flip_b = between(0, 1);
  const int unit = between(0, 1) ? 4 : 1;
  while (cases > 0) {
    const Case given = random_case(flip_a, flip_b, unit);
    const Signature signature = given.problem.signature();
    if (unit == 1 && (signature.wide_a || signature.wide_b || signature.wide_c)) continue;
    Plan plan(method, signature, queue().device());
    EXPECT_LE(plan.scratch_bytes(), signature.scratch_limit() * sizeof(float));
    EXPECT_TRUE(agrees(given, run(given, [&](const Problem& problem) {
                         EXPECT_TRUE(plan.run(queue(), problem));
                       })));
    --cases;
  }
}

TEST(Sgemm, AgreesWithDoublePrecision) {
  Gemm sgemm(queue().device(), {}, Mode::Fp32);
  for (int count = 0; count < 200; ++count)
    ASSERT_TRUE(is_right(sgemm, random_case(between(0, 1), between(0, 1), between(0, 1) ? 4 : 1)));
}

// What the tuner may reach: random walks from a plain kernel.
TEST(Sgemm, RandomMembersOfTheFamilyAreRight) {
  const runtime::Capabilities& device = queue().device();
  for (int member = 0; member < 10; ++member) {
    Method method = {member < 2 ? KernelConfig{1, 16, 4}
                                : KernelConfig{.tile_m = 32, .tile_n = 32}};
    for (int step = 0; step < 60; ++step) {
      const Method next = mutate(method, generator);
      // A CPU's driver takes long over a long loop.
      const int loop = next.kernel.item_m * next.kernel.item_n * next.kernel.tile_k /
                       std::max(next.kernel.slices, 1);
      if (is_buildable(next, {}, device) && (!device.is_cpu || loop <= 256)) method = next;
    }
    expect_right({method.kernel, between(0, 3) ? 0 : 2, between(0, 3) ? 0 : 1, member % 2 * 16},
                 12);
  }
}

// Some tiles are whole, the last part is short, and the counters must serve a second launch.
void expect_right_when_counted(const KernelConfig& kernel, int unit, bool packs) {
  SCOPED_TRACE(to_text(Method{kernel}));
  const Shape shape = {2 * kernel.tile_m - unit, 2 * kernel.tile_n - unit, 9 * kernel.tile_k + unit,
                       between(0, 1) == 1, between(0, 1) == 1};
  for (const double beta : {0.0, 0.75}) {
    const Case given = case_of(shape, 2, unit, beta);
    const Schedule schedule = {packs, packs, 5, Index{2} * kernel.tile_k, kernel.counts != 0};
    Plan plan({given.problem.signature(), kernel, schedule}, queue().device());
    const auto multiply = [&](const Problem& problem) { EXPECT_TRUE(plan.run(queue(), problem)); };
    const std::vector<float> first = run(given, multiply), second = run(given, multiply);
    EXPECT_TRUE(agrees(given, first));
    EXPECT_EQ(std::memcmp(first.data(), second.data(), first.size() * sizeof(float)), 0);
  }
}

TEST(Sgemm, TheLastGroupAddsTheParts) {
  if (!can_count(queue().device())) GTEST_SKIP() << queue().device().name << " cannot count groups";
  expect_right_when_counted({.tile_m = 32, .tile_n = 32, .counts = 1}, 4, false);
  expect_right_when_counted({.tile_m = 32, .tile_n = 48, .item_n = 12, .slices = 2, .counts = 1}, 1,
                            false);
}

// In shares that can run side by side, as each kernel takes a second to build.
class MeasuredKernels : public testing::TestWithParam<std::size_t> {};
constexpr std::size_t kShares = 8;

TEST_P(MeasuredKernels, AreRight) {
  const std::span<const MeasuredKernel> kernels = measured_kernels(queue().device());
  if (kernels.empty()) GTEST_SKIP() << "none were measured for " << queue().device().name;
  for (std::size_t i = GetParam(); i < kernels.size(); i += kShares) {
    expect_right_when_counted(kernels[i].config, 4, i % 2 == 1);
    expect_right_when_counted(kernels[i].config, 1, false);
  }
}

INSTANTIATE_TEST_SUITE_P(, MeasuredKernels, testing::Range<std::size_t>(0, kShares));

TEST(Sgemm, NeedsNoScratch) {
  const Shape shape = {40, 40, 3000};
  const Method hungry = {{1, 16, 6}, 2, 2, 16};
  const Case given = case_of(shape, 1, 1);
  ASSERT_GT(Plan(hungry, given.problem.signature(), queue().device()).scratch_bytes(), 0);
  Gemm sgemm(queue().device(), {{shape, hungry}}, Mode::Fp32);
  EXPECT_TRUE(is_right(sgemm, given));
  queue().limit_scratch(0);
  EXPECT_TRUE(is_right(sgemm, given));
  queue().limit_scratch(SIZE_MAX);
}

TEST(Sgemm, TakesNoMoreScratchThanItsOperands) {
  const RuleBook book(queue().device(),
                      {{{}, {{.tile_m = 128, .tile_n = 128, .item_m = 8, .item_n = 8}, 2, 2, 16}}});
  const auto size = [] { return between(1, 1 << between(0, 14)); };
  for (int count = 0; count < 500; ++count) {
    const Signature signature = {{size(), size(), size(), count % 2 == 0, count % 3 == 0},
                                 between(1, 3)};
    const auto& [m, n, k, flip_a, flip_b, type, is_gemv] = signature.shape;
    const Index operands = (Index{m} * k + Index{k} * n + Index{m} * n) * signature.batch;
    for (const Method& method : book.ranked(signature, false))
      ASSERT_LE(AnyPlan(method, signature, queue().device()).scratch_bytes(),
                operands * sizeof(float));
  }
}

TEST(Sgemm, UsesClblastWhereARuleSaysSo) {
  const Shape shape = {33, 20, 41, true, false};
  const Case given = case_of(shape, 1, 1);
  const std::vector<float> direct = run(
      given, [](const Problem& problem) { EXPECT_TRUE(multiply_with_clblast(queue(), problem)); });
  EXPECT_TRUE(agrees(given, direct));
  Gemm sgemm(queue().device(), {{shape, {.kernel = {1, 16, 6}, .fill = 16, .clblast = 1}}},
             Mode::Fp32);
  const std::vector<float> chosen =
      run(given, [&](const Problem& problem) { sgemm.run(queue(), problem); });
  EXPECT_EQ(std::memcmp(direct.data(), chosen.data(), direct.size() * sizeof(float)), 0);
}

TEST(Split, SaysOnceThatTheDeviceCannot) {
  runtime::Capabilities plain = queue().device();
  plain.nvidia_architecture = 0;
  testing::internal::CaptureStderr();
  Gemm sgemm(plain, {}, Mode::Split);
  for (int call = 0; call < 2; ++call) EXPECT_TRUE(is_right(sgemm, case_of({20, 20, 20}, 1, 1)));
  const std::string said = testing::internal::GetCapturedStderr();
  EXPECT_NE(said.find("uses FP32"), std::string::npos);
  EXPECT_EQ(said.find("uses FP32"), said.rfind("uses FP32"));
}

class SplitOnTensorCores : public testing::Test {
protected:
  void SetUp() override {
    if (!can_split(queue().device())) GTEST_SKIP() << queue().device().name << " has no mma.sync";
  }
  static Case large_case(int transposes, int batch = 1) {
    return case_of({between(700, 800), between(700, 800), between(100, 300), transposes % 2 == 1,
                    transposes >= 2},
                   batch, 1);
  }
  static testing::AssertionResult is_right(const Case& given) {
    testing::AssertionResult result = agrees(given, run(given, [](const Problem& problem) {
                                               EXPECT_TRUE(multiply_split(queue(), problem));
                                             }));
    if (!has_wgmma(Type::Float, queue().device())) return result;
    for (const KernelConfig& config : {wgmma_config(128, 128), wgmma_config(64, 64, 3)}) {
      if (!result) break;
      const auto multiply = [&](const Problem& problem) {
        EXPECT_TRUE(WgmmaPlan(config, problem.signature(), queue().device()).run(queue(), problem));
      };
      const std::vector<float> found = run(given, multiply), again = run(given, multiply);
      EXPECT_EQ(std::memcmp(found.data(), again.data(), found.size() * sizeof(float)), 0);
      result = agrees(given, found) << " on " << to_text(Method{config});
    }
    return result;
  }
};

TEST_F(SplitOnTensorCores, AgreesWithDoublePrecision) {
  for (int transposes = 0; transposes < 4; ++transposes)
    EXPECT_TRUE(is_right(large_case(transposes, 1 + transposes % 2)));
}

TEST_F(SplitOnTensorCores, KeepsWideExponents) {
  for (int transposes = 0; transposes < 4; ++transposes) {
    Case given = large_case(transposes);
    const auto& [m, n, k, flip_a, flip_b, type, is_gemv] = given.problem.shape;
    // Scaling absorbs ranges between lines. Those along k, in two of the cases, need FP32.
    const auto along_k = [&](int p) { return transposes % 3 == 0 ? p % 41 - 20 : 0; };
    for (int p = 0; p < k; ++p) {
      for (int i = 0; i < m; ++i)
        given.at_a(i, p) = std::ldexp(given.at_a(i, p), i % 101 - 50 + along_k(p));
      for (int j = 0; j < n; ++j)
        given.at_b(p, j) = std::ldexp(given.at_b(p, j), j % 81 - 40 - along_k(p));
    }
    EXPECT_TRUE(is_right(given));
  }
}

// Each element of C is one element of A, however small that is beside the rest of its row.
TEST_F(SplitOnTensorCores, KeepsWhatTheIdentityPicksOut) {
  Case given = large_case(0);
  const Shape& shape = given.problem.shape;
  given.problem.beta = 0;
  for (int p = 0; p < shape.k; ++p) {
    for (int i = 0; i < shape.m; ++i)
      given.at_a(i, p) = std::ldexp(given.at_a(i, p), i < 600 ? -(p % (1 + i / 10)) : i - 700);
    for (int j = 0; j < shape.n; ++j) given.at_b(p, j) = j % shape.k == p;
  }
  EXPECT_TRUE(is_right(given));
}

TEST_F(SplitOnTensorCores, KeepsInfinitiesNanAndZeros) {
  for (int transposes = 0; transposes < 4; ++transposes) {
    Case given = large_case(transposes);
    given.at_a(3, 5) = INFINITY;
    given.at_b(7, 690) = NAN;
    given.at_a(600, 9) = 1e-42F;
    for (int p = 0; p < given.problem.shape.k; ++p) given.at_a(300, p) = given.at_b(p, 300) = 0;
    EXPECT_TRUE(is_right(given));
  }
}

} // namespace
} // namespace cuport::blas
