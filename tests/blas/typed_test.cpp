// The typed family of GEMM kernels, over shapes, types, transposes and strides, against OpenBLAS in
// double precision. The cases are seeded, and each repetition that --gtest_repeat asks for draws
// new ones. They use the device's matrix units wherever it has them.
#include "libraries/blas/gemm/gemm.h"
#include "libraries/blas/gemm/tuning_file.h"
#include "libraries/blas/tune/bare_queue.h"
#include "libraries/blas/tune/candidates.h"
#include "libraries/blas/tune/search.h"
#include "libraries/blas/typed/defaults.h"
#include "libraries/blas/typed/self_check.h"
#include "tests/blas/elements.h"

#include <cblas.h>
#include <gtest/gtest.h>

namespace cuport::blas::typed_test {
namespace {

using test::decoded, test::encoded, test::rounding_of;

std::mt19937 generator(16);

int between(int least, int most) {
  return least + static_cast<int>(generator() % (most - least + 1));
}

BareQueue& queue() {
  static auto* const shared = new BareQueue(default_device());
  return *shared;
}

// Whatever lies around and between its columns is NaN.
struct Matrices {
  Matrices(Type type, int rows, int columns, int batch, int unit, bool may_repeat) : type(type) {
    const Index offset = Index{unit} * between(0, 2) * 2 + unit % 2;
    const int ld = rows + unit * between(0, 3);
    const Index stride = batch == 1 || (may_repeat && between(0, 3) == 0)
                             ? 0
                             : Index{ld} * columns + Index{unit} * between(0, 2);
    values.assign(offset + stride * (batch - 1) + Index{ld} * columns + 8, NAN);
    const double most = type == Type::Int8 || type == Type::Int32 ? 128 : 1;
    std::uniform_real_distribution<double> number(-most, most);
    for (int index = 0; index < batch; ++index)
      for (Index column = 0; column < columns; ++column)
        std::generate_n(&values[offset + index * stride + column * ld], rows,
                        [&] { return number(generator); });
    const test::Bytes bytes = encoded(values, type);
    values = decoded(bytes, type);
    memory = queue().allocate(bytes.size());
    runtime::check(clEnqueueWriteBuffer(queue().handle(), memory.get(), CL_TRUE, 0, bytes.size(),
                                        bytes.data(), 0, nullptr, nullptr),
                   "write a matrix");
    operand = {memory.get(), offset, ld, stride};
  }

  std::vector<double> download() const {
    test::Bytes bytes(values.size() * size_of(type));
    runtime::check(clEnqueueReadBuffer(queue().handle(), memory.get(), CL_TRUE, 0, bytes.size(),
                                       bytes.data(), 0, nullptr, nullptr),
                   "read a matrix");
    return decoded(bytes, type);
  }

  Type type;
  std::vector<double> values;
  runtime::ClMemory memory;
  Operand operand;
};

struct Case {
  // With a unit of 1 no operand is aligned, and with that of the type all are.
  Case(const Shape& shape, int batch, int unit)
      : a(shape.type, shape.rows_of_a(), shape.transpose_a ? shape.m : shape.k, batch, unit, true),
        b(shape.type, shape.rows_of_b(), shape.transpose_b ? shape.k : shape.n, batch, unit, true),
        c(size_of(shape.type) == 2 && between(0, 1) ? shape.type : sum_type(shape.type), shape.m,
          shape.n, batch, between(0, 1) ? 4 : 1, false),
        problem{shape,
                batch,
                between(0, 1) ? 1. : -2.,
                between(0, 1) ? 0. : 3.,
                a.operand,
                b.operand,
                c.operand,
                c.type} {}

  // The whole of C's memory after the call, or with `sizes` the same of every number's magnitude.
  std::vector<double> in_double(bool sizes) const {
    const auto copy_of = [&](const Matrices& given) {
      std::vector<double> values = given.values;
      for (double& value : values) value = sizes ? std::abs(value) : value;
      return values;
    };
    std::vector<double> in_a = copy_of(a), in_b = copy_of(b), in_c = copy_of(c);
    const Shape& shape = problem.shape;
    const auto op = [](bool transposed) { return transposed ? CblasTrans : CblasNoTrans; };
    for (int i = 0; i < problem.batch; ++i) {
      const auto at = [i](const Operand& operand) { return operand.offset + i * operand.stride; };
      cblas_dgemm(CblasColMajor, op(shape.transpose_a), op(shape.transpose_b), shape.m, shape.n,
                  shape.k, sizes ? std::abs(problem.alpha) : problem.alpha, &in_a[at(problem.a)],
                  problem.a.ld, &in_b[at(problem.b)], problem.b.ld, problem.beta,
                  &in_c[at(problem.c)], problem.c.ld);
    }
    return in_c;
  }

  // The sums may be off by some roundings of their terms' magnitudes, and the result by one more.
  testing::AssertionResult is_right() const {
    const Type type = problem.shape.type;
    const double of_sums =
        type == Type::Tf32 ? 2 * rounding_of(type) : 32 * rounding_of(sum_type(type));
    const std::vector<double> found = c.download(), exact = in_double(false),
                              sizes = in_double(true);
    for (std::size_t i = 0; i < found.size(); ++i) {
      const double allowed = of_sums * sizes[i] + rounding_of(c.type) * (std::abs(exact[i]) + 1e-4);
      if (std::isnan(exact[i]) ? std::isnan(found[i]) : std::abs(found[i] - exact[i]) <= allowed)
        continue;
      return testing::AssertionFailure()
             << to_text(problem.shape) << ", batch " << problem.batch << ": element " << i << " is "
             << found[i] << ", not " << exact[i];
    }
    return testing::AssertionSuccess();
  }

  Matrices a, b, c;
  Problem problem;
};

// Small, square, thin or deep, with the type and the transposes of `shape`.
Case random_case(Shape shape, int unit) {
  constexpr int kLimits[][3] = {{9, 9, 9},     {150, 150, 70}, {400, 12, 90},
                                {12, 400, 90}, {24, 24, 1500}, {280, 140, 20}};
  const int* most = kLimits[generator() % std::size(kLimits)];
  const auto size = [&](int limit) { return static_cast<int>(round_up(between(1, limit), unit)); };
  shape.m = size(most[0]);
  shape.n = shape.n == 1 ? 1 : size(most[1]);
  shape.k = size(most[2]);
  return {shape, between(0, 3) ? 1 : between(2, 3), unit};
}

class Typed : public testing::TestWithParam<Type> {
protected:
  void SetUp() override {
    if (!has_use_for(GetParam(), device)) GTEST_SKIP() << device.name << " has no such arithmetic";
  }

  static Shape random_kind(int n) {
    return {256, n, 256, between(0, 1) == 1, between(0, 1) == 1, GetParam()};
  }

  // One of the defaults, or what the tuner may reach from there.
  Method random_method(const Shape& kind) const {
    const std::vector<Method> defaults = typed_methods({kind}, false, device);
    Method method = defaults[generator() % defaults.size()];
    for (int steps = between(0, 1) * 4; steps > 0; --steps)
      if (const Method next = mutate(method, generator); is_buildable(next, kind, device))
        method = next;
    return method;
  }

  // The cases share their transposes and alignment, and so mostly one build.
  void expect_right(const Shape& kind, int unit) const {
    const Method method = {random_method(kind).kernel, 0, 0, 16};
    SCOPED_TRACE(to_text(method));
    EXPECT_EQ(method.kernel.matrix, kind.n > 1 && has_matrix_units(kind.type, device));
    for (int count = 0; count < 8; ++count) {
      const Case given = random_case(kind, unit);
      const Signature signature = given.problem.signature();
      TypedPlan plan(method, signature, device);
      EXPECT_LE(plan.scratch_bytes(), signature.scratch_limit() * size_of(kind.type));
      ASSERT_TRUE(plan.run(queue(), given.problem));
      ASSERT_TRUE(given.is_right());
    }
  }

  const runtime::Capabilities& device = queue().device();
};

TEST_P(Typed, AgreesWithDoublePrecision) {
  Shape kind = random_kind(256);
  expect_right(kind, per_vector(kind.type));
  kind.transpose_a = !kind.transpose_a;
  kind.transpose_b = !kind.transpose_b;
  expect_right(kind, 1);
}

TEST_P(Typed, MultipliesByVectors) {
  expect_right(random_kind(1), between(0, 1) ? 1 : per_vector(GetParam()));
}

TEST_P(Typed, TheLastGroupAddsAVectorsParts) {
  if (!can_count(device)) GTEST_SKIP() << device.name << " cannot count groups";
  const Method method = {
      .kernel = {.tile_k = 2, .lanes_m = 4, .slices = 2, .vector = 1, .counts = 1}, .fill = 16};
  // More parts than a group has ways to read them, on a device of any size.
  runtime::Capabilities larger = device;
  larger.compute_units = 16;
  Shape shape = random_kind(1);
  const int unit = between(0, 1) ? 1 : per_vector(shape.type);
  for (const int rows : {unit == 1 ? 13 : 16, unit == 1 ? 7 : 48}) {
    shape.m = rows;
    shape.k = 1600 + unit;
    const Case given(shape, 2, unit);
    TypedPlan plan(method, given.problem.signature(), larger);
    ASSERT_GT(plan.scratch_bytes(), 0);
    ASSERT_TRUE(plan.run(queue(), given.problem));
    ASSERT_TRUE(given.is_right());
  }
}

// Operands are padded and k is divided where there is room, and the result is right without.
TEST_P(Typed, TakesTheMatrixUnitsAndNeedsNoScratch) {
  const Shape shape = {37, 29, 701, true, false, GetParam()};
  const Method hungry = {typed_methods({shape}, false, device).front().kernel, 1, 1, 16};
  Gemm gemm(device, {{shape, hungry}}, Mode::Fp32);
  for (const std::size_t room : {std::size_t{0}, SIZE_MAX}) {
    const Case given(shape, 1, 1);
    ASSERT_GT(TypedPlan(hungry, given.problem.signature(), device).scratch_bytes(), 0);
    queue().limit_scratch(room);
    EXPECT_EQ(gemm.run(queue(), given.problem),
              has_matrix_units(shape.type, device) ? Means::MatrixUnits : Means::Scalar);
    EXPECT_TRUE(given.is_right());
  }
}

// The tuner's own check must accept each kernel that it is offered, and refuse a wrong result.
TEST_P(Typed, PassesTheTunersTrial) {
  const Shape shape = {37, 29, 701, true, false, GetParam()};
  Trial trial(queue(), {shape});
  TypedPlan plan({typed_methods({shape}, false, device).front().kernel},
                 trial.problem(shape).signature(), device);
  const auto scaled_by = [&](double alpha) {
    return trial.check(shape, [&](Problem problem) {
      problem.alpha = alpha;
      return plan.run(queue(), problem);
    });
  };
  EXPECT_EQ(scaled_by(1), Verdict::Right);
  EXPECT_EQ(scaled_by(2), Verdict::Wrong);
}

INSTANTIATE_TEST_SUITE_P(, Typed,
                         testing::Values(Type::Float, Type::Double, Type::Half, Type::Bfloat16,
                                         Type::Tf32, Type::Int8),
                         [](const auto& info) { return std::string(name_of(info.param)); });

// On floats, these kernels are the split method.
class Wgmma : public Typed {
protected:
  void SetUp() override {
    if (!has_wgmma(GetParam(), device)) GTEST_SKIP() << device.name << " has no wgmma";
  }

  KernelConfig random_config(int slices) const {
    while (true) {
      const KernelConfig config = wgmma_config(64 * between(1, 4), 64 * between(1, 2), slices);
      if (is_valid_wgmma(config) && fits_wgmma(config, GetParam(), device)) return config;
    }
  }

  // Small products are over the limit on scratch, so the test brings its own.
  void multiply(const KernelConfig& config, const Problem& problem) const {
    WgmmaPlan plan(config, problem.signature(), device);
    plan.enqueue(queue(), problem, queue().scratch(plan.scratch_bytes()));
  }

  void expect_right(int unit, int slices) const {
    const Shape kind = random_kind(256);
    const KernelConfig config = random_config(slices);
    SCOPED_TRACE(to_text(Method{config}));
    for (int count = 0; count < 6; ++count) {
      const Case given = random_case(kind, unit);
      multiply(config, given.problem);
      ASSERT_TRUE(given.is_right());
    }
  }
};

TEST_P(Wgmma, ReadsAlignedOperands) { expect_right(per_vector(GetParam()), 1); }
TEST_P(Wgmma, PacksOthers) { expect_right(1, 1); }
TEST_P(Wgmma, DividesK) { expect_right(between(0, 1) ? 1 : per_vector(GetParam()), between(2, 9)); }

TEST_P(Wgmma, TakesManyTilesInEachBlock) {
  Shape shape = random_kind(16);
  shape.m = 16;
  shape.k = 304;
  const Case given(shape, 700, per_vector(shape.type));
  multiply(random_config(1), given.problem);
  EXPECT_TRUE(given.is_right());
}

// The epilogue is held to that of the plain kernels, which the tests of cuBLASLt check.
TEST_P(Wgmma, AppliesEpilogues) {
  const Type type = GetParam(), output = size_of(type) == 2 ? type : Type::Float;
  const Shape shape = {144, 80, 272, true, false, type};
  for (const Activation activation : {Activation::Relu, Activation::Gelu, Activation::GeluSlope}) {
    if (type == Type::Int8 && activation != Activation::Relu) break;
    const Case given(shape, 2, per_vector(type));
    const Matrices c(output, shape.m, shape.n, 2, 1, true), bias(output, shape.m, 1, 1, 1, false);
    const Matrices scales(Type::Float, 2, 1, 1, 1, false);
    std::vector<std::vector<double>> results;
    const std::mt19937 before = generator;
    for (const bool is_plain : {true, false}) {
      generator = before;
      const Matrices d(output, shape.m, shape.n, 2, between(0, 1) ? 4 : 1, false);
      const Matrices auxiliary(output, shape.m, shape.n, 2, 1, false);
      Problem problem = given.problem;
      problem.c = d.operand;
      problem.output = output;
      problem.epilogue = {c.operand, bias.operand, output, activation, auxiliary.operand};
      problem.epilogue.bias.ld = 0;
      problem.scales = {scales.operand, {scales.operand.memory, scales.operand.offset + 1}};
      if (is_plain)
        TypedPlan({typed_methods({shape}, true, device).front().kernel}, problem.signature(),
                  device)
            .run(queue(), problem);
      else
        multiply(random_config(between(1, 2)), problem);
      results.push_back(d.download());
      std::ranges::copy(auxiliary.download(), std::back_inserter(results.back()));
    }
    const double rounding = type == Type::Tf32 ? 0x1p-7 : 2 * rounding_of(output) + 1e-5;
    EXPECT_TRUE(std::ranges::equal(results[0], results[1],
                                   [&](double plain, double found) {
                                     return std::isnan(plain)
                                                ? std::isnan(found)
                                                : std::abs(found - plain) <=
                                                      rounding * (1 + std::abs(plain));
                                   }))
        << "activation " << static_cast<int>(activation);
  }
}

INSTANTIATE_TEST_SUITE_P(, Wgmma,
                         testing::Values(Type::Float, Type::Half, Type::Bfloat16, Type::Tf32,
                                         Type::Int8),
                         [](const auto& info) { return std::string(name_of(info.param)); });

runtime::Capabilities as_h100(runtime::Capabilities device) {
  device.nvidia_architecture = 90;
  device.amd_processor.clear();
  device.compute_units = 132;
  return device;
}

TEST(TypedScratch, CountsASharedOperandOnce) {
  const runtime::Capabilities& device = queue().device();
  Problem problem = {{1001, 8, 1001, false, false, Type::Half}, 50};
  problem.a.ld = problem.b.ld = 1001;
  problem.b.stride = 1001 * 8;
  const Signature call = problem.signature();
  const TypedPlan plan({typed_methods(call, true, device).front().kernel, 1, 0, 0}, call, device);
  EXPECT_TRUE(plan.signature().wide_a); // It is padded.
  EXPECT_LE(plan.scratch_bytes(), 2 * (1001 * 1001 + 2 * 50 * 1001 * 8));
}

TEST(WgmmaChoice, IsTakenForLargeProductsAndKeepsToTheLimitOnScratch) {
  const runtime::Capabilities h100 = as_h100(queue().device());
  for (const Type type : {Type::Float, Type::Half, Type::Tf32, Type::Int8}) {
    const Signature large = {{4096, 4096, 4096, false, false, type}, 1, true, true, true};
    EXPECT_EQ(default_methods(large, false, h100).front().kernel.wgmma, type != Type::Float);
    EXPECT_FALSE(default_methods(large, true, h100).front().kernel.wgmma);
    for (int count = 0; count < 40; ++count) {
      const auto side = [] { return between(2, 1 << between(2, 13)); };
      const Signature call = {{side(), side(), side(), count % 2 == 1, false, type}, between(1, 3)};
      for (const KernelConfig& config : wgmma_configs(call, h100)) {
        EXPECT_TRUE(is_valid(Method{config}, call.shape));
        EXPECT_LE(WgmmaPlan(config, call, h100).scratch_bytes(),
                  call.scratch_limit() * size_of(type));
      }
    }
  }
}

bool has_mma_sync() { return queue().device().nvidia_architecture == 90; }

// Refuses the second build, as a driver might that no longer gives PTX. It also keeps all PTX from
// other drivers, as PoCL aborts on it.
class QueueWithoutSm90a : public BareQueue {
public:
  using BareQueue::BareQueue;
  cl_kernel kernel(const Program& program, const char* entry) override {
    const auto has = [&](const char* option) {
      return program.options.find(option) != std::string::npos;
    };
    if (has("SM_90A") || (has("INSTRUCTION=1") && !has_mma_sync()))
      throw runtime::Error(cudaErrorNoKernelImageForDevice, "no such target");
    return BareQueue::kernel(program, entry);
  }
};

TEST(SelfCheck, LeavesWgmmaToTheOtherKernels) {
  QueueWithoutSm90a refusing(as_h100(queue().device()));
  const Shape shape = {64, 64, 64, true, false, Type::Half};
  Gemm gemm(refusing.device(), {{shape, {wgmma_config(64, 64)}}}, Mode::Fp32);
  const auto a = refusing.upload(std::vector(2048, std::bit_cast<float>(0x40004000))); // Twos.
  const auto c = refusing.upload(std::vector(4096, 0.0F));
  testing::internal::CaptureStderr();
  EXPECT_EQ(
      gemm.run(
          refusing,
          {.shape = shape, .a = {a.get(), 0, 64}, .b = {a.get(), 0, 64}, .c = {c.get(), 0, 64}}),
      has_mma_sync() ? Means::MatrixUnits : Means::Scalar);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("(no such target); mma.sync takes"),
            std::string::npos);
  EXPECT_EQ(refusing.download(c.get(), 4096), std::vector(4096, 256.0F));
}

TEST(Tuner, OffersSgemmBothFamiliesAndClblast) {
  if (!has_matrix_units(Type::Float, queue().device()))
    GTEST_SKIP() << "floats have no matrix units";
  Search search(queue(), {{256, 256, 256}}, {}, false);
  std::vector<Method> offered;
  for (int round = 0; round < 2; ++round) {
    const std::vector<Method> candidates = search.next_round().value().candidates;
    offered.insert(offered.end(), candidates.begin(), candidates.end());
  }
  EXPECT_TRUE(offered.front().kernel.matrix);
  EXPECT_TRUE(std::ranges::any_of(offered, [](const Method& it) { return !it.kernel.is_typed(); }));
  EXPECT_EQ(std::ranges::count(offered, 1, &Method::clblast), 1);
}

// The device is taken for a card whose instructions its compiler does not know.
TEST(SelfCheck, LeavesAKernelThatDoesNotBuildToPlainArithmetic) {
  runtime::Capabilities other = queue().device();
  other.nvidia_architecture = 0;
  other.amd_processor = other.amd_processor == "gfx1100" ? "gfx90a" : "gfx1100";
  BareQueue mistaken(other);
  Gemm gemm(other, {}, Mode::Fp32);
  const auto a = mistaken.upload(std::vector(32, std::bit_cast<float>(0x40004000))); // Twos.
  const auto c = mistaken.upload(std::vector(64, 0.0F));
  testing::internal::CaptureStderr();
  EXPECT_EQ(gemm.run(mistaken, {.shape = {8, 8, 8, true, false, Type::Half},
                                .a = {a.get(), 0, 8},
                                .b = {a.get(), 0, 8},
                                .c = {c.get(), 0, 8}}),
            Means::Scalar);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("failed its self-check"),
            std::string::npos);
  EXPECT_EQ(mistaken.download(c.get(), 64), std::vector(64, 32.0F));
}

// Gives each kernel one word of its numbers wrongly, as a mistaken convention would.
class MisleadingQueue : public BareQueue {
public:
  using BareQueue::BareQueue;
  cl_kernel kernel(const Program& program, const char* entry) override {
    source_ = program.source;
    const std::string_view right = "as_float(i == 0 ? word << 16";
    source_.replace(source_.find(right), right.size(), "as_float(i == 0 ? word << 15");
    return BareQueue::kernel({source_, program.options}, entry);
  }

private:
  std::string source_;
};

TEST(SelfCheck, SeesAWrongResult) {
  const Signature call = {{64, 64, 64, true, false, Type::Bfloat16}, 1, true, true, true};
  const TypedPlan plan(typed_methods(call, true, queue().device()).front(), call, queue().device());
  MisleadingQueue misleading(queue().device());
  EXPECT_EQ(self_check(misleading, plan), "its result was wrong");
}

} // namespace
} // namespace cuport::blas::typed_test
