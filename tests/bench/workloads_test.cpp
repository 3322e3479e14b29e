// The plan, and that each workload's check tells a right result from a nearly right one.
#include "bench/machine/host.h"
#include "bench/worker/message.h"
#include "bench/worker/side.h"
#include "bench/workloads/plan.h"

#include <gtest/gtest.h>

#include <set>

namespace cuport::bench {
namespace {

TEST(Values, HaveOneSpelling) {
  EXPECT_EQ(parse_count("16m"), "16777216");
  EXPECT_EQ(parse_product("64X64x64"), "64");
  EXPECT_EQ(parse_row_group("32x16"), "512");
  EXPECT_EQ(parse_tile_group("16"), "16x16");
  EXPECT_EQ(parse_tile_group("128"), "16x8");
  for (const char* text : {"", "0", "-1", "1.5", "1x2", "4096M", "99999999999", "1x2x", " 1"})
    EXPECT_THROW(parse_product(text), BadValue) << text;
  EXPECT_THROW(parse_tile_group("64x32"), BadValue);
}

TEST(Message, CarriesAnyText) {
  const Pairs fields = {{"path", "a\tb\n\\n=c\\"}, {"empty", ""}};
  EXPECT_EQ(support::decode<Message>(support::encode(Message{"open", fields})).fields, fields);
}

TEST(Plan, SweepsDefaultsOneAtATimeAndCrossesWhatIsNamed) {
  EXPECT_EQ(plan({.workloads = {"convolution"}}).size(), 5U + 2 + 1 + 2);
  EXPECT_EQ(plan({.workloads = {"convolution"}, .full = true}).size(), 5U * 3 * 2 * 3);
  const Pairs named = {{"size", "480p,4k"}, {"size", "3840x2160"}, {"type", "half,float"}};
  EXPECT_EQ(plan({.workloads = {"convolution"}, .axes = named, .quick = true}).size(), 4U);
}

TEST(Plan, MeasuresNothingTwiceAndEveryVariantOnce) {
  std::set<std::tuple<const Variant*, Pairs, Pairs>> seen;
  std::set<const Variant*> variants;
  for (const Case& each : plan({})) {
    for (const Entry& entry : each.entries) {
      EXPECT_TRUE(seen.emplace(entry.variant, entry.problem, entry.launch).second);
      EXPECT_TRUE(entry.variant->role != Role::Baseline || entry.launch.empty());
      variants.insert(entry.variant);
    }
  }
  for (const Workload& workload : workloads())
    for (const Variant& variant : workload.variants)
      EXPECT_EQ(variants.contains(&variant), workload.position >= 0) << variant.name;
}

// Shows a test the arrays that a problem downloads, which are its outputs.
class WatchedEngine final : public Engine {
public:
  std::vector<Buffer> outputs;

  bool is_host() const override { return true; }
  Buffer allocate(std::size_t bytes, bool scratch) override {
    return host_->allocate(bytes, scratch);
  }
  std::unique_ptr<Texture> make_texture(int, int, bool) override { return nullptr; }
  void upload(const Buffer&) override {}
  void download(const Buffer& buffer) override { outputs.push_back(buffer); }
  void poison(const Buffer& buffer) override { host_->poison(buffer); }
  void finish() override {}
  Batch time(const Run&, const Run&, int) override { return {}; }
  void flush_caches() override {}

private:
  std::unique_ptr<Engine> host_ = make_host_engine();
};

void expect_strict_check(const Case& of, const std::string& baseline) {
  SCOPED_TRACE(of.workload->name + " " + baseline + " " + value_of(of.values, "type"));
  WatchedEngine engine;
  Problem problem(engine, host_device(), 1e9);
  of.workload->set_up(problem, Values(of.values));
  const Method& method = problem.method(baseline);
  problem.poison();
  EXPECT_NE(problem.verdict(method), "");
  method.run();
  problem.download();
  ASSERT_EQ(problem.verdict(method), "");

  // The highest byte of the last element: its sign, or its largest digit.
  const Buffer& output = engine.outputs.at(0);
  static_cast<unsigned char*>(output.host.get())[output.bytes - 1] ^= 0x80;
  EXPECT_NE(problem.verdict(method), "");
}

TEST(Checks, PassEveryBaselineAndFailOneWrongElement) {
  const Pairs axes = {{"size", "131"}, {"density", "0.1"}};
  for (const Case& each : plan({.axes = axes}))
    for (const Entry& entry : each.entries)
      if (entry.variant->role == Role::Baseline && (entry.variant->name != "eigen" || has_avx2()))
        expect_strict_check(each, entry.variant->name);
}

TEST(Problem, RefusesWhatDoesNotFitBeforeItAllocates) {
  WatchedEngine engine;
  Problem problem(engine, host_device(), 1000);
  EXPECT_EQ(problem.input<float>(200).size, 200U);
  EXPECT_THROW(problem.output<float>(200), Unfit);
  EXPECT_THROW(Problem(engine, host_device(), 1e30).input<char>(3e9), Unfit);
}

TEST(DeviceEngine, TimesBehindALeadAsOnAGpu) {
  const std::unique_ptr<Engine> engine = make_device_engine(0, {.kind = "gpu"});
  int runs = 0, preparations = 0;
  // A run that waits for the device can never be queued ahead of it.
  const Batch batch = engine->time([&] { ++preparations; }, [&] { ++runs, engine->finish(); }, 3);
  EXPECT_TRUE(batch.waited_for_host);
  EXPECT_EQ(preparations, 2);
  EXPECT_EQ(runs, 6);
}

} // namespace
} // namespace cuport::bench
