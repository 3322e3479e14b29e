// Sampling, the figures that follow from results, and the file and the table that show them.
#include "bench/measure/sampling.h"
#include "bench/results/figures.h"
#include "bench/results/json.h"
#include "bench/results/table.h"

#include <gtest/gtest.h>

#include <cmath>

namespace cuport::bench {
namespace {

Results sample() { return read_results(SAMPLES "/results-v1.json"); }

TEST(Sampling, AnOutlierMovesNeitherMedianNorSpread) {
  EXPECT_EQ(summarize({11, 9, 10, 500, 8}), (Timing{10, 8, 500, 0.2, 5}));
  EXPECT_DOUBLE_EQ(summarize({9, 10, 12}).spread, 0.3);
}

TEST(Sampling, TurnsReverseAndANoisyOneKeepsAllGoing) {
  std::string order;
  const Sampler steady = [&] { return order += 'a', Sample{1, 0}; };
  const Sampler noisy = [&] { return order += 'b', Sample{1.0 + order.size() % 3, 0}; };
  EXPECT_EQ(sample_interleaved({steady}, {})[0].size(), 10U);
  order.clear();
  EXPECT_EQ(sample_interleaved({steady, noisy}, {.most = 30})[0].size(), 30U);
  EXPECT_EQ(order.substr(0, 8), "abbaabba");
}

TEST(Sampling, ASlowOrLostContenderLeavesTheOthers) {
  const auto samples = sample_interleaved(
      {[] { return Sample{1, 60}; }, [] { return std::nullopt; }, [] { return Sample{1, 0}; }}, {});
  EXPECT_EQ(samples[0].size(), 3U);
  EXPECT_EQ(samples[1].size(), 0U);
  EXPECT_EQ(samples[2].size(), 10U);
}

TEST(Figures, NoiseIsBothSpreadsAndAtLeastOnePerCent) {
  EXPECT_TRUE(
      ratio_of({.median = 1, .spread = 0.02}, {.median = 1.03, .spread = 0.02}).within_noise);
  EXPECT_FALSE(ratio_of({.median = 1, .spread = 0.02}, {.median = 1.03}).within_noise);
  EXPECT_TRUE(ratio_of({.median = 1.009}, {.median = 1}).within_noise);
}

TEST(Figures, DriftBetweenProcessesMattersOnlyInShortRuns) {
  const auto on_gpu = [](double median) { return Timing{.median = median, .drift = 0.3e-6}; };
  EXPECT_TRUE(ratio_of(on_gpu(2.25e-6), on_gpu(2e-6)).within_noise);
  EXPECT_FALSE(ratio_of(on_gpu(2.4e-6), on_gpu(2e-6)).within_noise);
  EXPECT_FALSE(ratio_of(on_gpu(2.04e-3), on_gpu(2e-3)).within_noise);
}

TEST(Figures, ALossThatTheTimerExplainsIsNoLoss) {
  const Timing cuda = {.median = 20e-6};
  const auto with_overhead = [](double median) {
    return Timing{.median = median, .overhead = 6e-6};
  };
  EXPECT_TRUE(ratio_of(with_overhead(25e-6), cuda).within_noise);
  EXPECT_TRUE(ratio_of(cuda, with_overhead(25e-6)).within_noise);
  EXPECT_FALSE(ratio_of(with_overhead(27e-6), cuda).within_noise);
  EXPECT_FALSE(ratio_of(with_overhead(19e-6), cuda).within_noise);

  Results results = {.sides = {{.id = "cuda", .api = "cuda"}, {.id = "opencl", .api = "opencl"}}};
  results.measurements = {{"p", "short", "cuda"},
                          {"p", "short", "opencl"},
                          {"p", "long", "cuda"},
                          {"p", "long", "opencl"}};
  results.measurements[0].time = cuda;
  results.measurements[1].time = with_overhead(25e-6);
  results.measurements[2].time = {.median = 1e-3};
  results.measurements[3].time = with_overhead(2e-3);
  EXPECT_DOUBLE_EQ(means_of(results).speed, std::sqrt(0.8 * 0.5));
  EXPECT_NE(summary_text(results).find("  geometric mean      0.632    0.632\n"
                                       "    short kernels     0.800            1 kernel\n"
                                       "    the others        0.500            1 kernel\n"),
            std::string::npos);
}

TEST(Figures, OfTheSample) {
  const Results results = sample();
  const std::vector<Figures> figures = figures_of(results);
  const Figures& tuned = figures.at(7);
  EXPECT_DOUBLE_EQ(tuned.rate, 500);
  EXPECT_DOUBLE_EQ(tuned.roofline_share, 0.5);
  EXPECT_DOUBLE_EQ(tuned.to_reference->speed, 0.625); // Against cuBLAS.
  EXPECT_DOUBLE_EQ(tuned.to_cpu->speed, 10);
  EXPECT_DOUBLE_EQ(tuned.gflops_per_watt, 2);
  EXPECT_NEAR(tuned.slowdown, 0.2, 1e-12);
  EXPECT_TRUE(figures.at(9).memory_bound);
  EXPECT_EQ(figures.at(11).rate, 0); // It was wrong.

  // Neither the library nor the wrong result counts, and each workload counts once.
  EXPECT_NEAR(means_of(results).speed, std::sqrt(std::sqrt(0.8 * 1) * 0.5), 1e-12);
  EXPECT_NEAR(means_of(results).speed_at_largest, std::sqrt(0.5), 1e-12);
  EXPECT_EQ(crossovers_of(results).at(0).size_with_transfers, "1000");
}

TEST(Figures, AWinThatIsLostAgainIsNoCrossover) {
  Results results = sample();
  std::swap(results.measurements[2].time, results.measurements[5].time); // The host's.
  EXPECT_EQ(crossovers_of(results).at(0).size, "");
}

TEST(Figures, CardsAreToldApart) {
  const Device card = {.name = "A", .kind = "gpu", .uuid = "1", .pci = "0000:3b:00.0"};
  EXPECT_TRUE(same_hardware(card, {.name = "B", .kind = "gpu", .pci = card.pci}));
  EXPECT_FALSE(same_hardware(card, {.name = "A", .kind = "gpu", .uuid = "2", .pci = card.pci}));
  EXPECT_TRUE(same_hardware(card, {.kind = "gpu", .platform = "B", .uuid = "2", .pci = card.pci}));
  EXPECT_FALSE(same_hardware(card, {.name = "A", .kind = "cpu"}));
}

TEST(ResultsFile, KeepsEverything) {
  Results results = sample();
  results.measurements[0].launches = 1LL << 40;
  results.command.emplace_back("a \"b\"\n\\");
  EXPECT_EQ(parse_results(to_json(results)), results);
}

std::string error_in(const std::string& text) {
  try {
    parse_results(text);
  } catch (const BadResults& error) {
    return error.what();
  }
  return "none";
}

std::string error_with(const std::string& old_text, const std::string& new_text) {
  std::string text = to_json(sample());
  return error_in(text.replace(text.find(old_text), old_text.size(), new_text));
}

TEST(ResultsFile, ErrorsNameThePlace) {
  EXPECT_EQ(error_with("\"version\": 1", "\"version\": 2"),
            "it has version 2, and this cuport reads 1");
  EXPECT_EQ(error_with("\"median\": ", "\"median\": -"),
            "measurements[0].time.median: expected a number that is not negative");
  EXPECT_EQ(error_with("\"side\": \"cpu\"", "\"side\": \"tpu\""),
            "measurements[2]: there is no side 'tpu'");
  EXPECT_EQ(error_with("\"time\"", "\"tim\""),
            "measurements[0]: its status is 'ok', but it has no time");
  EXPECT_EQ(error_with("\"host\"", "\"a later field\""), "none");
  EXPECT_EQ(error_in("{}"), "it was not written by 'cuport bench --json' or 'cuport suite --json'");
  EXPECT_EQ(error_in(std::string(100000, '[')), "it is nested too deeply for a results file");
  EXPECT_TRUE(error_in("{\n\"a\": ").starts_with("it is not JSON: parse error at line 2"));
}

TEST(Table, MarksAndLabelsAndPlainNames) {
  Results results = sample();
  results.measurements[0].variant = "\x1b[2Jnaive";
  const std::string text = results_text(results);
  for (const char* part : {"1.000~", "^ emulated warp", "WRONG: element 5", "?[2Jnaive",
                           "it lost 20% of its first speed", "not like for like: specialised"})
    EXPECT_NE(text.find(part), std::string::npos) << part << " is not in\n" << text;
}

} // namespace
} // namespace cuport::bench
