#include "tests/capture/examples.h"
#include "verify/capture/original_run.h"

#include <gmock/gmock.h>

#include <sys/wait.h>

namespace cuport::capture {
namespace {

recording::Whole run_ending(const char* ending) {
  return read_all(*run_original({.words = {ORIGINAL, ending}}, {}, {"a module"}));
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

TEST(OriginalRun, TellsOfAProgramThatLaunchesNothing) {
  const recording::Whole whole = run_ending("idle");
  EXPECT_EQ(whole.header.reference.kind, recording::ReferenceKind::None);
  EXPECT_TRUE(whole.launches.empty() && whole.end.failure.empty());
  EXPECT_THROW(run_original({.words = {"/no/such/program"}}, {}, {}), std::system_error);
}

TEST(OriginalRun, RecordsOneProcessAndTellsOfOthers) {
  const support::Command script = {.words = {"sh", "-c", "\"$0\" a & \"$0\" b; wait", ORIGINAL}};
  for (const auto& whole : {run_ending("fork"), read_all(*run_original(script, {}, {}))}) {
    EXPECT_EQ(whole.launches.size(), 3u);
    EXPECT_EQ(whole.end.failure, "");
    EXPECT_THAT(whole.end.notes, testing::ElementsAre(testing::HasSubstr("more than one process")));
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
