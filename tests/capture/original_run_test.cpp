#include "tests/capture/examples.h"
#include "verify/capture/original_run.h"

#include <gmock/gmock.h>

#include <sys/wait.h>

namespace cuport::capture {
namespace {

recording::Whole run_ending(const char* ending, const Settings& settings = {}) {
  return read_all(*run_original({.words = {ORIGINAL, ending}}, settings, {"a module"}));
}

TEST(OriginalRun, GivesLaunchesAndTheStatus) {
  const auto [header, launches, end] = run_ending("late");
  EXPECT_TRUE((header == recording::Header{{recording::ReferenceKind::Cpu, "a test"},
                                           {ORIGINAL, "late"},
                                           {"a module"}}));
  ASSERT_EQ(launches.size(), 4u);
  EXPECT_EQ(recording::value_in<std::uint64_t>(launches[3].regions[0].after, 200'000), 800'004u);
  EXPECT_EQ(std::tuple(end.exit_code, end.signal, end.failure), std::tuple(7, 0, ""));
}

TEST(OriginalRun, KeepsWhatCameBeforeABadEnd) {
  for (const auto& [ending, failure] : {
           std::pair{"kill",
                     "the original was ended by signal 9 (Killed) during launch 4 of 'step'"},
           {"exit", "the original exited during launch 4 of 'step'"},
           {"_exit", "the original exited with status 0 before the recorder could finish"},
           {"trap", "it trapped"},
       }) {
    const recording::Whole whole = run_ending(ending);
    EXPECT_EQ(whole.launches.size(), 3u);
    EXPECT_EQ(whole.end.tallies.at(0).recorded, 3u);
    EXPECT_EQ(whole.end.failure, failure);
  }
}

TEST(OriginalRun, TellsWhatTheHostWroteAlsoAfterABadEnd) {
  EXPECT_EQ(run_ending("host writes").end.host_written.size(), 1u);
}

TEST(OriginalRun, TellsOfAProgramThatLaunchesNothing) {
  const recording::Whole whole = run_ending("idle");
  EXPECT_EQ(whole.header.reference.kind, recording::ReferenceKind::None);
  EXPECT_TRUE(whole.launches.empty() && whole.end.failure.empty());
  EXPECT_THROW(run_original({.words = {"/no/such/program"}}, {}, {}), std::system_error);
}

TEST(OriginalRun, RecordsALaunchFromTheLastDestructor) {
  EXPECT_EQ(run_ending("library").launches.size(), 4u);
}

TEST(OriginalRun, RecordsEveryProcess) {
  const support::Command script = {.words = {"sh", "-c", "\"$0\" a & \"$0\" b; wait", ORIGINAL}};
  for (const auto& [whole, count] : {std::pair(run_ending("fork"), 4u),
                                     std::pair(read_all(*run_original(script, {}, {})), 6u)}) {
    EXPECT_EQ(whole.launches.size(), count);
    EXPECT_EQ(whole.end.failure, "");
    ASSERT_EQ(whole.end.tallies.size(), 1u);
    EXPECT_THAT(counts(whole.end.tallies[0]), testing::ElementsAre(count, count, 0, 0, 0));
  }
  EXPECT_THAT(run_ending("fork and _exit").end.failure, testing::HasSubstr("started ended before"));
  const recording::Whole other = read_all(*run_original(script, {}, {}, "/bin/sh"));
  EXPECT_TRUE(other.launches.empty());
  EXPECT_THAT(other.end.failure, testing::HasSubstr("verify that program by itself"));
}

TEST(OriginalRun, EndsWhatWouldNeverEnd) {
  for (const auto& [ending, failure] : {std::pair{"daemon", "left 'recorded_origin' running"},
                                        {"child", "neither launched nor ended"},
                                        {"astray", "failed or was left out"}}) {
    // It reads as ended once no process holds it.
    support::Pipe output;
    const support::Command command = {{ORIGINAL, ending}, {}, {{1, output.write_end.number()}}};
    EXPECT_THAT(read_all(*run_original(command, {.seconds = 2}, {})).end.failure,
                testing::HasSubstr(failure));
    output.write_end = {};
    EXPECT_EQ(output.read_end.read_rest("its output"), "");
  }
}

TEST(OriginalRun, PassesSettingsOnAndEndsTheProgramWhenDropped) {
  auto source = run_original({.words = {ORIGINAL, "never"}}, {true, {"a", "step"}}, {});
  for (unsigned i = 1; i <= 40; ++i) ASSERT_EQ(source->next().value().ordinal, i);
  source.reset();
  EXPECT_EQ(wait(nullptr), -1);
}

} // namespace
} // namespace cuport::capture
