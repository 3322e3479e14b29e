// A suite's file, the text that it gives the shell, and the figures that come of the output.
#include "bench/results/interval.h"
#include "bench/results/json.h"
#include "bench/suite/file/formula.h"
#include "bench/suite/file/patterns.h"
#include "bench/suite/file/placeholders.h"
#include "bench/suite/file/suite.h"
#include "support/output_file.h"
#include "support/process.h"
#include "support/temporary_folder.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

using namespace cuport;
using namespace cuport::suite;

namespace {

std::vector<Case> read(const std::string& text, const Axes& chosen = {}) {
  const support::TemporaryFolder folder;
  support::write_file(folder.file("a.cu"), "");
  support::write_file(folder.file("s.toml"), text);
  return read_suite(folder.file("s.toml"), chosen);
}

std::string mistake_in(const std::string& text) {
  try {
    read(text);
  } catch (const BadSuite& error) {
    const std::string message = error.what();
    return message.substr(message.find("s.toml"));
  }
  return "none";
}

const std::string kProgram = "[[program]]\nname = 'a'\nsources = ['a.cu']\n";

TEST(SuiteFile, DefaultsAndAxes) {
  const std::string text = "[defaults]\nflags = ['-O2']\ntimeout = 7\naxes.type = ['f', 'd']\n" +
                           kProgram +
                           "flags = ['-DN={size}']\nrun = './a {size} {type}'\n"
                           "axes.size = [8, 1e6]\noperations = '2 * {size}^2'\n";
  const std::vector<Case> cases = read(text);
  ASSERT_EQ(cases.size(), 4U);
  EXPECT_EQ(cases[3].title(), "a size=1000000 type=d");
  EXPECT_EQ(cases[3].run, "./a 1000000 d");
  EXPECT_EQ(cases[0].recipe.flags, (Words{"-O2", "'-DN='8"}));
  EXPECT_EQ(cases[0].seconds, 7);
  EXPECT_EQ(cases[0].work.operations, 128);
  EXPECT_EQ(read(text, {{"size", {"3"}}}).at(1).run, "./a 3 d");
}

TEST(SuiteFile, AsWindowsSavesIt) {
  EXPECT_EQ(read("\xEF\xBB\xBF[[program]]\r\nname = 'a'\r\nsources = ['a.cu']").at(0).run, "./a");
  EXPECT_EQ(mistake_in(std::string("\xFF\xFE[\0[\0", 6)),
            "s.toml:1: this is not plain text; save UTF-16 as UTF-8");
}

TEST(SuiteFile, AMistakeHasItsLineAndARemedy) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"timout = 3", "4: unknown key 'timout'; did you mean 'timeout'?"},
      {"colour = 3", "4: unknown key 'colour'; the keys here are name, folder"},
      {"timeout = '3 s'", "4: 'timeout' is a number, 0 or more; write it with no quotes"},
      {"run = './a {n}'", "4: in 'run', {n} has no value here; add 'n' to the program's axes"},
      {"build = 'make'", "3: 'build' and 'sources' are two ways to build; keep one"},
      {"folder = 'nowhere'", "4: there is no folder"},
      {"time = 'took [0-9]+'", "4: in 'time', it needs one group"},
      {"expect = 'PASS ('", "4: in 'expect', this is no pattern (missing ))"},
      {R"x(time = "(\d+)")x", "put text with backslashes in 'single quotes'"},
      {"bytes = '4 n'", "4: in 'bytes', '4 n' is no formula"},
      {"axes.n = []", "4: the axis 'n' is empty"},
      {"axes.n = [1, 1]", "4: the axis 'n' has '1' twice"},
      {"environment.CUPORT_DEVICE = 1", "4: a suite runs on one device"},
      {kProgram, "5: the program of line 1 is called 'a' too"},
      {"[[programs]]", "4: unknown key 'programs'; did you mean 'program'?"}};
  for (const auto& [line, message] : mistakes)
    EXPECT_NE(mistake_in(kProgram + line).find(message), std::string::npos)
        << mistake_in(kProgram + line);
  EXPECT_EQ(mistake_in("[program]\nname = 'a'"),
            "s.toml:1: programs are a list; write [[program]], with two brackets");
  EXPECT_EQ(mistake_in(""), "s.toml:1: there is no program; start each with [[program]]");
}

TEST(Placeholders, AValueStaysTextInAnyQuotes) {
  for (const std::string value : {"a b", "", "$(echo x); `y` *", "it's \"so\" \\", "{v}", "a\nb"})
    for (const char* word : {"{v}", "'{v}'", "\"{v}\"", "\"$(printf %s {v})\""}) {
      const std::string command = fill_command(std::string("printf [%s] ") + word, {{"v", value}});
      EXPECT_EQ(support::run_for_output({{"sh", "-c", command}}).text, "[" + value + "]")
          << command;
    }
  EXPECT_THROW(fill_command("echo `echo {v}`", {{"v", "a b"}}), std::invalid_argument);
  EXPECT_EQ(fill_command("awk '{{print}}' ${HOME} {a,b} {}", {}), "awk '{print}' ${HOME} {a,b} {}");
}

TEST(Formula, Precedence) {
  EXPECT_EQ(evaluate(" 2 * (3 + 1)^2^1 - 8 / 4 / 2 "), 31);
  EXPECT_THROW(evaluate("2 *"), std::invalid_argument);
}

TEST(Clocks, AddUpByNameAndUnit) {
  const std::string output = "copy: 2 ms\r\nsolve: 1.5 (s)\ncopy: 500us\n";
  const auto clocks = read_clocks(R"(^(?P<name>\w+): ([0-9.]+))", "", output);
  EXPECT_DOUBLE_EQ(clocks.at("copy"), 0.0025);
  EXPECT_DOUBLE_EQ(clocks.at("solve"), 1.5);
  EXPECT_DOUBLE_EQ(read_clocks("took (.*)", "ms", "took 4").at(""), 0.004);
  EXPECT_THROW(read_clocks("took (.*)", "", "took 4"), std::invalid_argument);
  EXPECT_THROW(read_clocks("took (.*) s", "", "took 4,5 s"), std::invalid_argument);
}

TEST(Intervals, FollowStudent) {
  const bench::Estimate mean = bench::estimate_mean({1, 2, 4});
  EXPECT_DOUBLE_EQ(mean.value, 2);
  EXPECT_NEAR(mean.high, 2 * std::exp(4.303 * std::log(2) / std::sqrt(3)), 1e-9);
  const bench::Estimate speed = bench::estimate_speed({1, 2, 4}, {3, 6, 12});
  EXPECT_NEAR(speed.value, 3, 1e-12);
  EXPECT_NEAR(speed.low, 3 * std::exp(-2.776 * std::log(2) * std::sqrt(2.0 / 3)), 1e-9);
  EXPECT_EQ(bench::estimate_speed({1}, {2, 2}).high, 0);
}

TEST(SuiteResults, TheSampleOpensWhole) {
  const bench::Results results = bench::read_results(SAMPLES "/suite-v1.json");
  EXPECT_EQ(results.programs.at(0).verification, bench::Verification::Matched);
  const auto run =
      std::ranges::find(results.measurements, bench::kRunClock, &bench::Measurement::variant);
  ASSERT_NE(run, results.measurements.end());
  EXPECT_EQ(run->first_run.value().count, std::ssize(run->first_samples));
  EXPECT_EQ(bench::parse_results(bench::to_json(results)), results);
}

} // namespace
