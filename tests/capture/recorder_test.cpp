#include "tests/capture/examples.h"
#include "tests/capture/host_device.h"
#include "verify/capture/sampler.h"
#include "verify/capture/settings.h"
#include "verify/capture/snapshots.h"
#include "verify/kernel_table.h"

#include <gmock/gmock.h>

#include <thread>

namespace cuport::capture {
namespace {

using namespace recording;
using testing::ElementsAre;

class Recorded : public testing::Test {
protected:
  Recorder& recorder() {
    const auto send = [&](auto more) { sent_.append((const char*)more.data(), more.size()); };
    if (!recorder_) recorder_.emplace(settings_, send);
    return *recorder_;
  }
  void launch(const auto&... arguments) {
    recorder().begin(device_, call_of(kernel_, arguments...)).finish();
  }
  Whole result() {
    recorder().finish();
    return read_all(*open_bytes(sent_));
  }
  static void expect_regions(const Launch& launch, const std::set<const void*>& wanted) {
    std::set<const void*> found;
    for (const Region& r : launch.regions) found.insert((const void*)r.allocation.address);
    EXPECT_EQ(found, wanted) << "launch " << launch.ordinal;
  }

  Settings settings_;
  HostDevice device_;
  CalleePointer kernel_ = kernel_named("_Z4stepPm");

private:
  std::string sent_;
  std::optional<Recorder> recorder_;
};

TEST_F(Recorded, FollowsPointersOfEveryKind) {
  std::uint64_t *list = device_.allocate(kChunkSize / 4), *node = device_.allocate(4),
                *leaf = device_.allocate(4), *other = device_.allocate(4);
  list[kChunkSize / 8 + 5] = device_.address_of(node + 2);
  node[0] = device_.address_of(list);
  node[1] = device_.address_of(leaf + 4);
  struct [[gnu::packed]] {
    char tag;
    void* pointer;
  } packed = {1, other + 1};
  launch(list + 100);
  launch(42, packed);
  launch(other - 1);
  launch(nullptr, 3.0);
  device_.alive.roots = {device_.address_of(leaf)};
  launch();
  const Whole whole = result();
  expect_regions(whole.launches.at(0), {list, node, leaf});
  expect_regions(whole.launches.at(1), {other});
  expect_regions(whole.launches.at(2), {other});
  expect_regions(whole.launches.at(3), {});
  expect_regions(whole.launches.at(4), {leaf});
  EXPECT_EQ(whole.launches[0].device_bytes, 2 * kChunkSize + 96);
}

TEST_F(Recorded, FollowsHandlesInArgumentsAndMemory) {
  std::uint64_t *table = device_.allocate(2), *first = device_.allocate(4),
                *second = device_.allocate(4), *bound = device_.allocate(4);
  device_.alive.textures = {{.handle = 1, .address = device_.address_of(first + 1)},
                            {.handle = 2, .address = device_.address_of(second)},
                            {.symbol = "image", .address = device_.address_of(bound)}};
  table[1] = 2;
  launch(std::uint64_t{1});
  launch(table);
  const Whole whole = result();
  expect_regions(whole.launches.at(0), {first, bound});
  expect_regions(whole.launches.at(1), {table, second, bound});
  EXPECT_EQ(whole.launches[1].textures.at(1).handle, 2u);
}

TEST_F(Recorded, RerunsStartFromTheSameStateAndLeaveNoTrace) {
  std::uint64_t* data = device_.allocate(kChunkSize / 4);
  std::uint64_t& far = data[kChunkSize / 8];
  data[0] = 1;
  Capture capture = recorder().begin(device_, call_of(kernel_, data));
  data[0] += 10;
  const auto give_up = [&] {
    far = 5;
    throw Unrecordable("too long");
  };
  capture.finish({.reruns = {{{Variation::ThreadOrder}, [&] { data[0] += 20; }},
                             {{Variation::Repeat}, give_up},
                             {{Variation::Poison}, [&] { data[0] += 30, far += 9; }}},
                  .marks = {{MarkKind::Atomic, device_.address_of(data) - 4, 12}}});
  EXPECT_EQ(std::pair(data[0], far), std::pair(11ul, 0ul));
  const Launch launch = result().launches.at(0);
  const Region& region = launch.regions.at(0);
  std::vector<std::uint64_t> seen;
  for (const Contents& c : {region.before, region.after, region.reruns.at(0), region.reruns.at(1)})
    seen.push_back(value_in<std::uint64_t>(c) + 100 * value_in<std::uint64_t>(c, kChunkSize / 8));
  EXPECT_THAT(seen, ElementsAre(1, 11, 21, 931));
  EXPECT_EQ(launch.reruns.at(1).variation, Variation::Poison);
  EXPECT_THAT(region.marks, ElementsAre(Mark{MarkKind::Atomic, 0, 8}));
}

// No private copy is possible, and only the write during the third launch comes between two looks.
TEST_F(Recorded, NoLaunchDiffersThroughMemoryThatTheHostWasSeenToWrite) {
  std::uint64_t *busy = device_.allocate(2, MemoryKind::Managed),
                *quiet = device_.allocate(2, MemoryKind::Managed);
  const CalleePointer earlier = kernel_named("_Z7earlierPm"), other = kernel_named("_Z5otherPm");
  recorder().begin(device_, call_of(earlier, busy)).finish();
  recorder().begin(device_, call_of(other, quiet)).finish();
  const auto write = [&] { return ++busy[1], std::nullopt; };
  recorder().begin(device_, call_of(kernel_, busy)).finish({.printed = write});
  launch(busy);
  const Whole whole = result();
  ASSERT_EQ(whole.launches.size(), 2u);
  EXPECT_EQ(whole.end.tallies.at(2).unrecordable, 2u);

  verify::KernelTable table({}, nullptr);
  for (const Launch& each : whole.launches) {
    verify::KernelEntry& entry = table.entry_of(each.callee);
    entry.report.obstacle.clear(); // The table has no translation of it.
    entry.add(each, {.verdict = {.differences = {{"data"}}}});
  }
  table.conclude(whole.end);
  const std::vector<verify::KernelReport> reports = table.reports();
  EXPECT_EQ(reports.at(0).status(), verify::Status::Unchecked);
  EXPECT_EQ(reports.at(0).reason(), kHostWasWriting);
  EXPECT_EQ(reports.at(1).status(), verify::Status::Differs);
}

// The kernel is `++**table`, and it leaves the pointer in table[1]. The host has the next word.
TEST_F(Recorded, RerunsLeaveSharedMemoryToTheHost) {
  std::uint64_t *shared = device_.allocate(2, MemoryKind::Managed), *table = device_.allocate(2);
  table[0] = device_.address_of(shared);
  std::uint64_t host_writes = 0;
  const auto run = [&] {
    ++*reinterpret_cast<std::uint64_t*>(table[1] = table[0]);
    EXPECT_EQ(std::pair(shared[0], shared[1]), std::pair(1ul, host_writes));
    shared[1] = ++host_writes;
  };
  Capture capture = recorder().begin(device_, call_of(kernel_, table));
  run();
  capture.finish({.reruns = {{{Variation::ThreadOrder}, run}},
                  .redirect = [](const auto&) { return true; },
                  .repeat = run});
  EXPECT_THAT(std::span(shared, 2), ElementsAre(1, 3));
  EXPECT_THAT(std::span(table, 2), testing::Each(device_.address_of(shared)));
  for (const Launch launch = result().launches.at(0); const Region& region : launch.regions) {
    const bool is_shared = region.allocation.kind == MemoryKind::Managed;
    EXPECT_EQ(value_in<std::uint64_t>(region.after), is_shared ? 1 : table[0]);
    EXPECT_EQ(value_in<std::uint64_t>(region.after, 1), is_shared ? 0 : table[0]);
    EXPECT_TRUE(region.reruns == std::vector{region.after});
  }
}

TEST_F(Recorded, AsksTheHeapOnlyForWhatALaunchCanReach) {
  std::uint64_t *first = device_.allocate(4), *second = device_.allocate(4);
  first[3] = device_.address_of(second + 4);
  for (int i = 0; i < 100; ++i) device_.allocate(4);
  const std::vector<Allocation> all = std::exchange(device_.alive.allocations, {});
  std::size_t given = 0;
  const auto between = [&](std::uint64_t from, std::uint64_t to) {
    std::vector<Allocation> found;
    for (const Allocation& a : all)
      if (a.address <= to && a.address + a.size > from) found.push_back(a);
    given += found.size();
    return found;
  };
  device_.alive.heap = {between, 1 << 20, ~0ul >> 1, 32 * all.size()};
  launch(first - 1);
  expect_regions(result().launches.at(0), {first, second});
  EXPECT_EQ(given, 2u);
}

TEST_F(Recorded, MarksWhatRerunsHaveNoRoomToKeep) {
  std::uint64_t* data = device_.allocate(8);
  Snapshots snapshots(device_, 0);
  Region region = {device_.alive.allocations[0]};
  region.after = snapshots.take(region.allocation);
  data[1] = -1, data[2] = data[5] = 1;
  snapshots.take_rerun(region, Variation::Rounding);
  snapshots.take_rerun(region, Variation::ThreadOrder);
  EXPECT_THAT(region.marks, ElementsAre(Mark{MarkKind::OrderDependent, 8, 12},
                                        Mark{MarkKind::OrderDependent, 40, 4}));
}

TEST_F(Recorded, TakesHostScalarsOfRoutines) {
  const void* x = device_.allocate(4);
  const int n = 4, step = 1;
  double sum = 0;
  const void* result_at = &sum;
  const void* const arguments[] = {&n, &x, &step, &result_at};
  Capture capture =
      recorder().begin(device_, *libraries::find_routine("cublasDasum_v2"), arguments, {});
  sum = 2.5;
  capture.finish();
  const Launch launch = result().launches.at(0);
  expect_regions(launch, {x, &sum});
  const auto host = std::ranges::find(launch.regions, MemoryKind::Host,
                                      [](const Region& r) { return r.allocation.kind; });
  EXPECT_EQ(value_in<double>(host->after), 2.5);
}

TEST_F(Recorded, SamplesAndCounts) {
  for (int i = 0; i < 10'000; ++i) {
    Call call = call_of(kernel_);
    call.configuration.grid[1] = i == 9'998 ? 2 : 1;
    recorder().begin(device_, call).finish();
  }
  const Whole whole = result();
  const std::uint64_t taken = whole.launches.size();
  EXPECT_THAT(taken, testing::AllOf(testing::Gt(1000u), testing::Lt(1020u)));
  EXPECT_EQ(whole.launches[999].ordinal, 1000u);
  EXPECT_EQ(whole.launches.back().ordinal, 9'999u);
  EXPECT_THAT(counts(whole.end.tallies.at(0)), ElementsAre(10'000, taken, 10'000 - taken, 0, 0));
}

TEST(Sampler, TakesFewCostlyLaunchesAndFewOfEndlessShapes) {
  Sampler costly, varied;
  int costly_taken = 0, varied_taken = 0;
  for (int i = 0; i < 10'000; ++i) {
    varied.charge(i < 32 ? 8 << 20 : 0);
    if (costly.wants(0)) costly.charge(200 << 20), ++costly_taken;
    varied_taken += varied.wants(i);
  }
  EXPECT_THAT(costly_taken, testing::AllOf(testing::Gt(4), testing::Lt(10)));
  EXPECT_THAT(varied_taken, testing::AllOf(testing::Gt(64), testing::Lt(150)));
}

TEST(Sampler, TakesALaunchWhoseFlagIsNew) {
  Sampler sampler;
  std::vector<int> taken;
  for (int step = 0; step < 10'000; ++step) {
    const bool is_special = step == 7'777;
    if (sampler.wants(0, call_of(nullptr, step, is_special).arguments)) taken.push_back(step);
  }
  EXPECT_THAT(taken, testing::Contains(7'777));
  EXPECT_LT(taken.size(), 1020u);
}

TEST_F(Recorded, FiltersAndTellsWhyALaunchIsMissing) {
  settings_.kernels = {"st*"};
  recorder().begin(device_, call_of(kernel_named("_Z5otherv"))).finish();
  recorder().skip(device_, kernel_, "no way");
  recorder().begin(device_, call_of(kernel_));
  launch();
  device_.has_faulted = true;
  launch();
  const Whole whole = result();
  EXPECT_THAT(counts(whole.end.tallies.at(0)), ElementsAre(1, 0, 0, 1, 0));
  EXPECT_THAT(counts(whole.end.tallies.at(1)), ElementsAre(4, 1, 0, 0, 3));
  EXPECT_EQ(whole.end.tallies[1].reason, "no way");
  EXPECT_EQ(whole.end.failure, "a kernel faulted, at launch 4 of 'step'");
}

TEST_F(Recorded, KeepsThreadsOutOfEachOthersLaunches) {
  settings_.all_launches = true;
  std::uint64_t* data = device_.allocate(1);
  const auto work = [&, &shared = recorder()] {
    for (int i = 0; i < 100; ++i) {
      Capture capture = shared.begin(device_, call_of(kernel_, data));
      std::this_thread::yield();
      ++*data;
      capture.finish();
    }
  };
  for (std::thread& thread : std::array{std::thread(work), std::thread(work), std::thread(work)})
    thread.join();
  const Whole whole = result();
  ASSERT_EQ(whole.launches.size(), 300u);
  for (const Launch& launch : whole.launches) {
    EXPECT_EQ(value_in<std::uint64_t>(launch.regions[0].before), launch.ordinal - 1);
    EXPECT_EQ(value_in<std::uint64_t>(launch.regions[0].after), launch.ordinal);
  }
}

} // namespace
} // namespace cuport::capture
