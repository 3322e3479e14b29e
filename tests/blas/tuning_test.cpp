// Tuning data: its file, the choice of a rule, and the search that makes it.
#include "libraries/blas/embedded.h"
#include "libraries/blas/gemm/any_plan.h"
#include "libraries/blas/gemm/rule_book.h"
#include "libraries/blas/gemm/tuning_file.h"
#include "libraries/blas/sgemm/measured.h"
#include "libraries/blas/tune/search.h"
#include "support/temporary_folder.h"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <sstream>

namespace cuport::blas {
namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

const std::string& sample() {
  static const std::string text = text_of(SAMPLES "/version1.sgemm");
  return text;
}

class TuningFile : public testing::Test {
protected:
  // Loads a file of this text, which must give a warning and no rules.
  void expect_ignored(const std::string& text) {
    std::ofstream(folder / "bad") << text;
    testing::internal::CaptureStderr();
    EXPECT_TRUE(load_rules(folder / "bad").empty()) << text;
    EXPECT_NE(testing::internal::GetCapturedStderr().find("warning: ignoring"), std::string::npos);
  }

  support::TemporaryFolder temporary;
  fs::path folder = temporary.path();
};

TEST_F(TuningFile, ReadsVersion1) {
  const Tuning tuning = parse_tuning(sample());
  EXPECT_EQ(tuning.device, "A device of any name");
  ASSERT_EQ(tuning.rules.size(), 3);
  EXPECT_TRUE(tuning.rules[0].shape == (Shape{1024, 512, 64, false, true}));
  EXPECT_TRUE(tuning.rules[0].method ==
              (Method{{0, 128, 64, 32, 8, 16, 16, 2, 3, 1, 1, 2, 168}, 1, 2, 4}));
  EXPECT_TRUE(tuning.rules[1].method == (Method{{1, 32, 6}, 0, 0, 0, 1}));
  EXPECT_TRUE(tuning.rules[2].method == (Method{{0, 64, 64, 8, 4, 4, 8, 1, 2, 0, 0, 0, 0}}));
  EXPECT_TRUE(tuning.rules[2].portable);
}

TEST_F(TuningFile, ReadsAndWritesVersion2) {
  const std::string text = text_of(SAMPLES "/version2.sgemm");
  const Tuning tuning = parse_tuning(text);
  ASSERT_EQ(tuning.rules.size(), 4);
  EXPECT_TRUE(tuning.rules[1].shape == (Shape{4096, 4096, 4096, true, false, Type::Half}));
  EXPECT_TRUE(tuning.rules[1].method.kernel.matrix);
  EXPECT_TRUE(tuning.rules[3].shape.is_gemv && tuning.rules[3].method.kernel.vector);
  save_tuning(folder / "new/file", tuning);
  EXPECT_EQ(text_of(folder / "new/file"), text);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "new"), {}), 1);
}

TEST_F(TuningFile, IgnoresEveryTruncation) {
  for (std::size_t size = 0; size < sample().size(); ++size)
    expect_ignored(sample().substr(0, size));
}

TEST_F(TuningFile, IgnoresDamage) {
  for (const auto& [good, bad] : {std::pair{"tuning 1", "tuning 3"},
                                  {"1024x512", "0x512"},
                                  {":NT", ":NX"},
                                  {"tile=128x64", "tile=120x64"},
                                  {"tile=128x64", "tile=128"},
                                  {"slices=2", "slices=0"},
                                  {"item=8x16", "item=0x16"},
                                  {"depth=32", "depth=99999999999"},
                                  {"fill=4", "fill=-1"},
                                  {"order=1", "colour=1"},
                                  {"async=1", "async=0"},
                                  {"end\n", "end\nmore\n"}}) {
    std::string text = sample();
    expect_ignored(text.replace(text.find(good), std::string(good).size(), bad));
  }
}

TEST_F(TuningFile, SaysNothingOfAMissingFile) {
  testing::internal::CaptureStderr();
  EXPECT_TRUE(load_rules(folder / "none").empty());
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

// A second name for the old file would change too if it were rewritten in place.
TEST_F(TuningFile, IsReplacedInOneStep) {
  save_tuning(folder / "file", parse_tuning(sample()));
  fs::create_hard_link(folder / "file", folder / "old");
  save_tuning(folder / "file", {"another"});
  EXPECT_EQ(text_of(folder / "old"), to_text(parse_tuning(sample())));
  EXPECT_EQ(parse_tuning(text_of(folder / "file")).device, "another");
  EXPECT_THROW(save_tuning(folder / "file/below", {}), std::system_error);
}

runtime::Capabilities gpu(unsigned nvidia_architecture, std::uint64_t local_kib) {
  runtime::Capabilities device = {.is_gpu = true, .compute_units = 60, .max_group_size = 256};
  device.nvidia_architecture = nvidia_architecture;
  device.quirks.register_options = nvidia_architecture != 0;
  device.local_bytes = device.static_local_bytes = local_kib << 10;
  return device;
}

runtime::Capabilities h100() {
  runtime::Capabilities device = gpu(90, 227);
  device.compute_units = 132;
  device.clock_mhz = 1980;
  device.max_group_size = 1024;
  return device;
}

TEST(Rules, ThoseShippedFitTheirDevices) {
  for (const MeasuredKernel& kernel : measured_kernels(h100()))
    EXPECT_TRUE(is_valid({kernel.config}, {}) && fits(kernel.config, Type::Float, h100()))
        << to_text(Method{kernel.config});
  for (const auto& [text, device] : {std::pair{embedded::kTuningH100, h100()},
                                     {embedded::kTuningNvidia, gpu(80, 48)},
                                     {embedded::kTuningGpu, gpu(0, 32)},
                                     {embedded::kTuningCpu, gpu(0, 0)}}) {
    const Tuning tuning = parse_tuning(text);
    EXPECT_FALSE(tuning.rules.empty());
    for (const Rule& rule : tuning.rules)
      EXPECT_TRUE(fits(rule.method.kernel, rule.shape.type, device)) << to_text(rule.method);
  }
}

TEST(Rules, TheNearestThatTheDeviceCanRunWins) {
  const std::vector<Rule> tuned = parse_tuning(sample()).rules;
  const Signature near_first = {{1000, 500, 60, false, true}, 1, true, true, true};
  const Signature third = {{256, 256, 256}, 1, true, true, true};
  const RuleBook book(gpu(80, 99), tuned);
  EXPECT_TRUE(book.choose(near_first, false) == tuned[0].method);
  EXPECT_FALSE(book.choose(near_first, true).kernel.async);
  EXPECT_TRUE(book.choose(third, true) == tuned[2].method);
  EXPECT_FALSE(book.choose(third, false) == tuned[2].method);
  for (const unsigned architecture : {0, 75})
    EXPECT_FALSE(RuleBook(gpu(architecture, 99), tuned).choose(near_first, false).kernel.async);
}

TEST(Rules, OneThatFitsTheCallBeatsANearerOne) {
  const Method wide = {{.tile_m = 128, .tile_n = 128, .item_m = 8, .item_n = 8}}, narrow = {};
  // On 60 units, 1280 x 768 is one whole wave of wide tiles. A little more makes two.
  const RuleBook book(gpu(0, 64),
                      {{{1280, 768, 512}, wide, 1000}, {{1920, 1024, 512}, narrow, 900}});
  EXPECT_TRUE(book.choose({{1272, 760, 512}, 1, true, true, true}, false) == wide);
  EXPECT_TRUE(book.choose({{1344, 768, 512}, 1, true, true, true}, false) == narrow);
}

Signature call_of(const Shape& shape, int batch = 1) {
  return {shape, batch, shape.rows_of_a() % 4 == 0, shape.rows_of_b() % 4 == 0, shape.m % 4 == 0};
}

// The multiply-adds of the product, over those that the device has room for while it runs.
double share_in_use(const Job& job, const runtime::Capabilities& device) {
  const auto& [m, n, k, flip_a, flip_b, type, is_gemv] = job.call.shape;
  const Index units = device.compute_units, shared = job.schedule.shared_tiles;
  const Index steps = divide_up(job.tiles() - shared, units) * k +
                      (shared * job.parts() >= units ? shared * k / units : job.schedule.part_k);
  return 1.0 * m * n * k * job.call.batch / static_cast<double>(units * steps * job.tile_floats());
}

TEST(Model, KeepsTheDeviceBusyOnAnyShape) {
  std::mt19937 random(5);
  const auto side = [&] { return static_cast<int>(700 * std::exp2(random() % 350 / 100.0)); };
  for (const runtime::Capabilities& device : {h100(), gpu(86, 99), gpu(0, 64)}) {
    const RuleBook book(device, {});
    for (int count = 0; count < 200; ++count) {
      const Signature call = call_of({side(), side(), side(), count % 2 == 0, count % 4 < 2});
      const Plan plan(book.choose(call, false), call, device);
      EXPECT_GT(share_in_use(plan.job(), device), 0.75) << to_text(call.shape);
      EXPECT_LE(plan.scratch_bytes(), call.scratch_limit() * sizeof(float));
    }
  }
}

TEST(Model, HasAMethodWithinTheLimitForAnyCall) {
  std::mt19937 random(6);
  const auto size = [&](int bits) {
    return static_cast<int>(1 + random() % (2U << random() % bits));
  };
  const RuleBook book(h100(), {});
  for (int count = 0; count < 1000; ++count) {
    const Signature call = call_of({size(14), size(14), size(20), count % 2 == 0, count % 4 < 2},
                                   count % 3 == 0 ? size(8) : 1);
    const Plan plan(book.choose(call, false), call, h100());
    ASSERT_LE(plan.scratch_bytes(), call.scratch_limit() * sizeof(float)) << to_text(call.shape);
    ASSERT_GT(plan.estimate(h100()), 0) << to_text(call.shape);
    ASSERT_TRUE(book.choose(call, true).kernel.is_portable());
  }
}

TEST(Model, GivesWayToARuleOnlyOnItsOwnShape) {
  const Rule rule = {{1024, 1024, 1024}, {}, 1000};
  const RuleBook book(h100(), {rule});
  EXPECT_TRUE(book.choose(call_of(rule.shape), false) == rule.method);
  EXPECT_FALSE(book.choose(call_of({1024, 1032, 1024}), false) == rule.method);
  EXPECT_FALSE(book.choose(call_of(rule.shape, 2), false) == rule.method);
}

TEST(Trial, NoticesOneWrongElement) {
  BareQueue queue(default_device());
  const Shape shape = {200, 150, 100};
  Trial trial(queue, {shape});
  Plan plan({{1, 16, 6}}, trial.problem(shape).signature(), queue.device());
  EXPECT_EQ(trial.check(shape, [&](const Problem& problem) { return plan.run(queue, problem); }),
            Verdict::Right);
  EXPECT_EQ(trial.check(shape, [](const Problem&) { return true; }), Verdict::Wrong);
  EXPECT_EQ(trial.check(shape, [](const Problem&) { return false; }), Verdict::DidNotRun);
  const auto spoiled = [&](const Problem& problem) {
    plan.run(queue, problem);
    const float last = queue.download(problem.c.memory, 30000).back() + 0.01F;
    return clEnqueueWriteBuffer(queue.handle(), problem.c.memory, CL_TRUE, 29999 * sizeof last,
                                sizeof last, &last, 0, nullptr, nullptr) == CL_SUCCESS;
  };
  EXPECT_EQ(trial.check(shape, spoiled), Verdict::Wrong);
}

TEST(Search, StartsFromThePresentMethodAndKeepsOtherRules) {
  BareQueue queue(default_device());
  const Rule own = {{48, 48, 48}, {{1, 16, 6}}, 1 << 30}, other = {{9, 9, 9}, {{1, 16, 2}}};
  Search search(queue, {own.shape}, {own, other}, false);
  const std::optional<Search::Round> round = search.next_round();
  ASSERT_TRUE(round);
  ASSERT_TRUE(round->candidates.front() == own.method);
  const Search::Outcome outcome = search.attempt(own.shape, own.method);
  ASSERT_TRUE(outcome.new_best);
  EXPECT_LT(outcome.new_best->gflops, own.gflops); // Measured afresh.
  ASSERT_EQ(search.rules().size(), 2);
  EXPECT_TRUE(search.rules().front().method == other.method);
  const std::optional<Search::Round> next = search.next_round();
  ASSERT_TRUE(next);
  EXPECT_TRUE(next->candidates.back().clblast);
}

} // namespace
} // namespace cuport::blas
