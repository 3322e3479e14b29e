// The recorder for real CUDA, against the mocks.
#include "support/temporary_folder.h"
#include "tests/capture/examples.h"
#include "verify/capture/original_run.h"
#include "verify/cuda/injection.h"
#include "verify/recording/file.h"

#include <gmock/gmock.h>

#ifndef MOCK_PROGRAM

TEST(CudaRecorder, IsTested) { GTEST_SKIP() << "it needs the headers of the CUDA Toolkit"; }

#else

namespace cuport::cuda {
namespace {

using namespace recording;
using testing::ElementsAre;
using testing::HasSubstr;

Whole run_mock(const char* what, std::map<std::string, std::string> environment = {},
               const capture::Settings& settings = {}) {
  environment.try_emplace(kCuptiVariable, MOCK_DRIVER);
  return read_all(
      *capture::run_original(with_recorder({{MOCK_PROGRAM, what}, environment}), settings, {}));
}

TEST(CudaRecorder, RecordsEveryFormOfLaunch) {
  const auto [header, launches, end] = run_mock("forms");
  EXPECT_TRUE((header.reference == Reference{ReferenceKind::Cuda, "CUDA 12.4", "Mock"}));
  EXPECT_EQ(std::tuple(end.exit_code, end.failure),
            std::tuple(14, "the original was refused a launch of 'add', with CUDA error 1"));
  ASSERT_EQ(launches.size(), 4u);
  for (const Launch& launch : launches) {
    EXPECT_TRUE((*launch.callee == Callee{{}, "_Z3addiPf", "", {"_Z3addiPf", "idle"}}));
    const Region &calls = launch.regions.at(0), &data = launch.regions.at(1);
    EXPECT_TRUE(
        (launch.arguments == std::vector{bytes_of(1), bytes_of(data.allocation.address + 4)}));
    EXPECT_EQ(calls.allocation.symbol, "calls");
    EXPECT_EQ(value_in<unsigned>(calls.after), launch.ordinal);
    EXPECT_EQ(value_in<float>(data.before, 1), 9 + launch.ordinal);
    EXPECT_TRUE(data.reruns == std::vector(2, data.after));
    EXPECT_EQ(launch.configuration.cooperative, launch.ordinal > 2);
  }
  EXPECT_TRUE((launches[3].configuration == Configuration{{1, 2, 3}, {4, 5, 6}, 7, true}));
  EXPECT_THAT(counts(end.tallies.at(0)), ElementsAre(5, 4, 0, 0, 1));
}

TEST(CudaRecorder, KnowsWhatMemoryIsAlive) {
  const Whole whole = run_mock("memory");
  std::map<std::uint64_t, MemoryKind> kinds;
  for (const Region& r : whole.launches.at(0).regions) kinds[r.allocation.size] = r.allocation.kind;
  using enum MemoryKind;
  EXPECT_EQ(kinds, (decltype(kinds){{8, Device}, {24, Pinned}, {40, Device}, {64, Device}}));
  EXPECT_TRUE(whole.launches.at(1).regions.empty());
}

TEST(CudaRecorder, RecordsTexturesAndWhatASurfaceIsGiven) {
  const Whole whole = run_mock("textures");
  EXPECT_EQ(whole.end.exit_code, 0);
  const Launch& launch = whole.launches.at(0);
  const Region& array = launch.regions.at(1);
  EXPECT_TRUE((array.allocation.shape == ArrayShape{{{32}, 2}, 1001, 700, 2, 2}));
  std::vector<float> texels(1001 * 700 * 2);
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = i;
  EXPECT_TRUE(array.after == Contents::of(std::as_bytes(std::span(texels))));
  EXPECT_TRUE(array.reruns.at(1) == array.after);
  const Texture texture = {1,
                           "",
                           false,
                           ResourceKind::Linear,
                           launch.regions[0].allocation.address,
                           {{8, 8}, 1},
                           4,
                           0,
                           0,
                           {3},
                           true,
                           true};
  const Texture surface = {1, "", true, ResourceKind::Array, array.allocation.address, {{32}, 2}};
  EXPECT_TRUE(std::ranges::is_permutation(launch.textures, std::array{texture, surface}));
}

TEST(CudaRecorder, RecordsCublasAndCountsWhatItCannot) {
  const auto [header, launches, end] = run_mock("libraries");
  EXPECT_EQ(end.exit_code, 14);
  EXPECT_THAT(end.failure, HasSubstr("refused a launch of 'cublasSscal"));
  ASSERT_EQ(launches.size(), 2u);
  EXPECT_EQ(launches[0].blas.math_mode, 3u);
  EXPECT_EQ(launches[0].regions.size(), 2u) << "the workspace beside them is cuBLAS's own";
  std::map<MemoryKind, float> after;
  for (const Region& r : launches[0].regions)
    after[r.allocation.kind] = value_in<float>(r.after, r.allocation.size / 4 - 1);
  EXPECT_EQ(after, (decltype(after){{MemoryKind::Device, 6}, {MemoryKind::Host, 3}}));
  std::vector<std::string> lines;
  for (const Tally& t : end.tallies)
    lines.push_back(t.callee->symbol + " " + std::to_string(t.seen) + " " + t.reason);
  EXPECT_THAT(lines, ElementsAre(HasSubstr("cublasSscal_v2 2 the launch failed"),
                                 HasSubstr("kernels of libcublas 1 "), HasSubstr("being captured"),
                                 HasSubstr("cuGraphLaunch 1 "), "_Z3addiPf 1 "));
}

#ifdef MOCK_SPARSE_PROGRAM
TEST(CudaRecorder, RecordsCusparseAndCusolverSoThatItsCallsReplay) {
  const auto [header, launches, end] = read_all(*capture::run_original(
      with_recorder({{MOCK_SPARSE_PROGRAM}, {{kCuptiVariable, MOCK_DRIVER}}}), {}, {}));
  ASSERT_EQ(std::pair(end.exit_code, end.failure), std::pair(0, std::string()));
  const support::TemporaryFolder folder;
  FileWriter file(folder.file("sparse.rec"), header);
  for (const Launch& launch : launches) file.add(launch);
  file.finish(end);
  const support::Command replay = {
      {CUPORT, "verify", "--replay", folder.file("sparse.rec")},
      {{"POCL_EXTRA_BUILD_FLAGS", "-cl-opt-disable"}, {"POCL_WORK_GROUP_METHOD", "loops"}}};
  const std::string report = support::run_for_output(replay, true).text;
  EXPECT_THAT(report, HasSubstr("cusparseSpSV_solve: match"));
  // The solve after an update is the one that is left, and no stage is.
  EXPECT_THAT(report, HasSubstr("31 kernels match, 1 not checked; 31 of 32 launches"));
}
#endif

TEST(CudaRecorder, DoesNotWaitForAHostFunctionThatWaitsForTheProgram) {
  const auto [header, launches, end] = run_mock("held");
  EXPECT_EQ(std::pair(end.exit_code, end.failure), std::pair(0, std::string()));
  EXPECT_THAT(counts(end.tallies.at(0)), ElementsAre(3, 1, 0, 0, 2));
  EXPECT_THAT(end.tallies[0].reason, HasSubstr("a host function"));
  EXPECT_EQ(value_in<float>(launches.at(0).regions.at(1).before), 3);
}

TEST(CudaRecorder, CatchesWhatAKernelPrintsAndPassesItOn) {
  support::Pipe output;
  support::Command command = {
      {MOCK_PROGRAM, "prints"}, {{kCuptiVariable, MOCK_DRIVER}}, {{1, output.write_end.number()}}};
  const Whole whole = read_all(*capture::run_original(with_recorder(command), {}, {}));
  EXPECT_THAT(whole.launches.at(0).printed, ElementsAre(Printed{.texts = {"kernel 7\n"}}));
  EXPECT_THAT(whole.launches.at(1).printed, ElementsAre(Printed{}));
  output.write_end = {};
  EXPECT_EQ(output.read_end.read_rest("its output"), "before\nkernel 7\nafter\n");
}

TEST(CudaRecorder, NeverWritesMemoryThatTheHostShares) {
  const auto [header, launches, end] = run_mock("shared");
  EXPECT_EQ(std::pair(end.exit_code, end.failure), std::pair(0, std::string()));
  const Region& region = launches.at(0).regions.at(0);
  EXPECT_EQ(std::pair(value_in<int>(region.after, 0), value_in<int>(region.after, 1)),
            std::pair(1, 0));
  EXPECT_TRUE(region.reruns == std::vector(2, region.after));
}

TEST(CudaRecorder, GivesUpOnAKernelThatWaits) {
  EXPECT_THAT(run_mock("waits", {}, {.seconds = 1}).end.failure,
              HasSubstr("launch 1 of 'wait', or one before it, had not ended"));
}

TEST(CudaRecorder, FailsLoudly) {
  EXPECT_EQ(run_mock("fault", {}, {.kernels = {"another"}}).end.failure,
            "the original faulted on the GPU with CUDA error 700");
  EXPECT_EQ(run_mock("fault").end.failure,
            "the original faulted on the GPU with CUDA error 700, at launch 1 of 'wild'");
  EXPECT_THAT(run_mock("unseen").end.failure, HasSubstr("CUPTI did not show a launch"));
  EXPECT_THAT(run_mock("forms", {{"MOCK_PROFILER", "1"}}).end.failure, HasSubstr("a refusal"));
  EXPECT_THAT(run_mock("forms", {{kCuptiVariable, "/no/libcupti.so"}}).end.failure,
              HasSubstr("cannot load /no/libcupti.so"));
}

} // namespace
} // namespace cuport::cuda

#endif
