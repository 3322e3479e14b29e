// The parts of the shim that decide things without a device.
#include "tests/shim/support.h"

#include "runtime_shim/device/device_list.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/device/ptx_text.h"
#include "runtime_shim/device/sm_90a.h"
#include "runtime_shim/kernels/native_warps.h"
#include "runtime_shim/kernels/specializer.h"
#include "runtime_shim/kernels/trial.h"
#include "runtime_shim/memory/free_ranges.h"
#include "runtime_shim/memory/snapshot.h"

namespace cuport::test {
namespace {

using namespace runtime;
using Positions = std::vector<std::uint32_t>;
using Constants = decltype(Specialization::constants);

TEST(FreeRanges, NeighboursMerge) {
  FreeRanges ranges(0, 30);
  for (const std::size_t start : {0, 10, 20}) EXPECT_EQ(ranges.take(10), start);
  EXPECT_FALSE(ranges.take(1));
  ranges.give_back(0, 10);
  ranges.give_back(20, 10);
  EXPECT_FALSE(ranges.take(11));
  ranges.give_back(10, 10);
  EXPECT_TRUE(ranges.is_all_free());
}

TEST(PickDevices, ByIndexNameOrList) {
  const std::vector<Capabilities> devices{
      {.name = "GeForce RTX 4090", .platform = "NVIDIA CUDA", .is_gpu = true},
      {.name = "GeForce RTX 3060", .platform = "NVIDIA CUDA", .is_gpu = true},
      {.name = "pthread-Intel(R) Xeon", .platform = "Portable", .device_version = "3.0 PoCL"},
      {.name = "Intel(R) Xeon", .platform = "Intel(R) OpenCL"}};
  const std::pair<const char*, std::vector<std::size_t>> cases[] = {
      {"", {0, 1}},      {"2", {2}}, {"3060", {1}}, {"intel", {3}}, {"pocl", {2}},
      {"3,rtx", {3, 0}}, {"4", {}},  {"0,", {}},    {"radeon", {}}};
  for (const auto& [choice, picked] : cases)
    EXPECT_EQ(pick_devices(devices, choice), picked) << choice;
}

TEST(LaneCheck, TakesOnlyLanesInTheOrderOfItems) {
  const auto reports_for = [](unsigned width) {
    std::array<LaneReport, kProbeItems> reports{};
    constexpr std::uint32_t kEveryThird[] = {0x49249249, 0x92492492, 0x24924924};
    for (unsigned item = 0; item < kProbeItems; ++item)
      reports[item] = {item % width, item ^ 31, kEveryThird[item / 32 % 3]};
    return reports;
  };
  EXPECT_EQ(width_shown_by(reports_for(32)), 32U);
  EXPECT_EQ(width_shown_by(reports_for(64)), 64U);
  EXPECT_EQ(width_shown_by(reports_for(16)), 0U);
  for (const auto field : {&LaneReport::lane, &LaneReport::partner, &LaneReport::votes}) {
    auto reports = reports_for(32);
    reports.back().*field ^= 1;
    EXPECT_EQ(width_shown_by(reports), 0U);
  }
}

TEST(Variant, LaunchBoundsLimitRegisters) {
  module::Module module = module_of({}, "");
  module::Kernel& kernel = module.kernels[0];
  const auto options = [&] {
    return options_of({kernel.forms.data()}, kernel, module.settings,
                      {.quirks = {.register_options = true}});
  };
  EXPECT_EQ(options(), "");
  module.settings.max_registers = 40;
  EXPECT_EQ(options(), " -cl-nv-maxrregcount=40");
  kernel.max_threads_per_block = 256;
  kernel.min_blocks_per_processor = 2;
  EXPECT_EQ(options(), " -cl-nv-maxrregcount=128");
  kernel.min_blocks_per_processor = 0;
  EXPECT_EQ(options(), "");
  kernel.max_threads_per_block = 1024;
  EXPECT_EQ(options(), "");
  EXPECT_EQ(registers_within_bounds(kernel), 64U);
}

TEST(Variant, RegistersAreCutOnlyALittleAndOnlyWhenFewThreadsAreResident) {
  EXPECT_EQ(tighter_register_limit(165, 256), 128U);
  EXPECT_EQ(tighter_register_limit(180, 128), 168U);
  EXPECT_EQ(tighter_register_limit(128, 256), 0U);
  EXPECT_EQ(tighter_register_limit(220, 256), 0U);
  EXPECT_EQ(tighter_register_limit(165, 1024), 0U);
  EXPECT_EQ(tighter_register_limit(0, 256), 0U);
}

TEST(Variant, ALimitOnRegistersReplacesTheRequiredGroupSize) {
  const module::Module module = module_of({}, "");
  const auto requires_size = [&](unsigned limit) {
    const Variant variant{
        .form = module.kernels[0].forms.data(), .block = {256, 1, 1}, .register_limit = limit};
    return source_of(variant, module.kernels[0], {}, {.quirks = {.register_options = true}})
               .find("reqd_work_group_size(256, 1, 1)") != std::string::npos;
  };
  EXPECT_TRUE(requires_size(0));
  EXPECT_FALSE(requires_size(128));
}

TEST(Variant, ConstantMemoryIsAlignedForNvidiasCompiler) {
  const module::Module module =
      module_of({trailing(module::ParameterKind::ConstantVariable, "__constant int*", "taps")}, "");
  const std::string source = source_of({.form = module.kernels[0].forms.data()}, module.kernels[0],
                                       {}, {.nvidia_architecture = 90});
  EXPECT_NE(source.find("__builtin_assume(((ulong)taps & 15) == 0);"), std::string::npos);
}

TEST(Variant, DynamicSharedMemoryIsAlignedForNvidiasCompiler) {
  const module::Module module =
      module_of({trailing(module::ParameterKind::DynamicShared, "__local double*", "tile")}, "");
  const auto source_for = [&](unsigned architecture) {
    return source_of({.form = module.kernels[0].forms.data()}, module.kernels[0], {},
                     {.nvidia_architecture = architecture});
  };
  EXPECT_NE(source_for(90).find("__local uint4* __cuport_dynamic)"), std::string::npos);
  EXPECT_NE(source_for(90).find("tile = (__local double*)__cuport_dynamic;"), std::string::npos);
  EXPECT_NE(source_for(0).find("__local double* tile)"), std::string::npos);
}

TEST(Variant, CoordinatesDoNotKeepNvidiasCompilerFromUnrolling) {
  const module::Module module = module_of({}, "(void)(get_group_id(1) + get_local_id(0));");
  const auto has = [&](unsigned architecture, const char* text) {
    return source_of({.form = module.kernels[0].forms.data()}, module.kernels[0], {},
                     {.nvidia_architecture = architecture})
               .find(text) != std::string::npos;
  };
  EXPECT_TRUE(has(90, "#define get_local_id(axis)"));
  EXPECT_TRUE(has(90, R"(::"r"((uint)get_group_id(1)));)"));
  EXPECT_FALSE(has(90, "get_group_id(0)"));
  EXPECT_FALSE(has(0, "nvvm"));
  EXPECT_FALSE(has(0, "__asm__"));
}

TEST(BuildLog, TellsRegistersAndSpills) {
  EXPECT_EQ(registers_in("8 bytes stack frame, 12 bytes spill stores, 20 bytes spill loads\n"
                         "info : Used 128 registers, used 1 barriers, 400 bytes smem"),
            (RegisterUse{128, 12}));
  EXPECT_EQ(registers_in("no registers here"), RegisterUse());
}

TEST(PtxText, OnlyTheCompilersOwnDivisionsBecomeFast) {
  const std::string others = "div.full.f32 %f1, %f2, %f3;\ndiv.rn.ftz.f32 %f1, %f2, %f3;\n";
  EXPECT_EQ(with_fast_divisions("div.full.ftz.f32 %f1, %f2, %f3;\n" + others),
            "div.approx.ftz.f32 %f1, %f2, %f3;\n" + others);
}

TEST(PtxText, AllArithmeticOnFloatsFlushes) {
  EXPECT_EQ(
      with_flushing_arithmetic("\tmax.f32 \t%f1, %f2, %f3;\n\t@%p1 div.rn.f32 %f1, %f2, %f3;\n"
                               " cvt.rpi.sat.s32.f32 %r1, %f1;\n lg2.approx.f32 %f1, %f2;"),
      "\tmax.ftz.f32 \t%f1, %f2, %f3;\n\t@%p1 div.rn.ftz.f32 %f1, %f2, %f3;\n"
      " cvt.rpi.ftz.sat.s32.f32 %r1, %f1;\n lg2.approx.ftz.f32 %f1, %f2;");
  const std::string others =
      ".reg .f32 %f<3>;\nld.global.f32 %f1, [a];\nadd.ftz.f32 %f1, %f1, %f1;\n"
      "atom.global.add.f32 %f1, [a], %f2;\nred.add.f32 [a], %f2;\n"
      "cvt.rn.f32.s32 %f1, %r1;\ncvt.rn.f16.f32 %h1, %f1;\nmul.f64 %d1, %d1, %d1;\n";
  EXPECT_EQ(with_flushing_arithmetic(others), others);
}

TEST(PtxText, EachKernelGetsTheLimit) {
  EXPECT_EQ(with_register_limit(".func f()\n{\n}\n.entry a()\n{\n}\n.entry b()\n{\n}\n", 32),
            ".func f()\n{\n}\n.entry a()\n.maxnreg 32\n{\n}\n.entry b()\n.maxnreg 32\n{\n}\n");
}

TEST(PtxText, WhatOnlySm90aHasIsUncovered) {
  EXPECT_EQ(uncovered_for_sm_90a("\n.target sm_90, x\n.entry a()\n{\n}\n.entry b()\n{\n"
                                 "//sm_90a-head .maxnreg 168\n//sm_90a wgmma;\n// other\n}\n"),
            "\n.target sm_90a, x\n.entry a()\n{\n}\n.entry b()\n.maxnreg 168\n{\n"
            "\n         wgmma;\n// other\n}\n");
  EXPECT_THROW(uncovered_for_sm_90a("\n.target sm_89\n"), Error);
}

TEST(PtxText, OnlyTheChosenPointersBecomeNumbers) {
  const auto program = [](const std::string& first, const std::string& last) {
    const std::string pointer = " .ptr .global .align 4";
    return ".entry blur_rows(\n\t.param .u64" + pointer + " a\n)\n{\n}\n" +
           ".entry blur(\n\t.param .u64" + first + " p0,\n\t.param .align 4 .b8 p1[12],\n" +
           "\t.param .u64" + pointer + " p2,\n\t.param .u64" + last + " p3\n)\n{\n}\n";
  };
  const std::string before = program(" .ptr .global .align 16", " .ptr .global .align 1");
  const std::uint32_t positions[] = {0, 1, 3};
  EXPECT_EQ(with_pointers_as_numbers(before, "blur", positions), program("", ""));
  EXPECT_EQ(with_pointers_as_numbers(before, "blur", {}), before);
}

TEST(PtxText, AHiddenKernelComesOutWhole) {
  const std::string kernel = "\n.entry k()\n{\n\t{ // call\n\t}\n}\n";
  const std::string last = "\n.entry __cuport_last()\n{\n\t*/ .entry __cuport_last() {\n\tret;\n}";
  EXPECT_EQ(without_hiding(".version 8\n/* cuport" + kernel + last + "\n.func f()\n{\n}"),
            ".version 8\n" + kernel + "\n.func f()\n{\n}");
  EXPECT_EQ(without_hiding(kernel + last), "");
  EXPECT_EQ(without_hiding("/* cuport" + kernel), "");
}

TEST(Snapshots, OnlyChangedPartsMove) {
  std::vector<std::byte> host(9 * kPartBytes + 5);
  Snapshot snapshot(host);
  snapshot.take();
  host[kPartBytes] = host[3 * kPartBytes - 1] = host.back() = std::byte{1};
  std::vector<std::size_t> bounds;
  for (const auto [offset, bytes] : ranges_of(snapshot.take_changes(), host.size()))
    bounds.insert(bounds.end(), {offset, offset + bytes});
  EXPECT_EQ(bounds, (std::vector{kPartBytes, 3 * kPartBytes, 9 * kPartBytes, host.size()}));
  EXPECT_FALSE(snapshot.host_has_written());
}

class Specializing : public testing::Test {
protected:
  Specialization choose(const void* a, const void* b, const void* out, std::uint64_t n = 500,
                        std::size_t block = 64, std::size_t grid = 100) {
    const ArgumentFacts arguments[] = {{1, a}, {1, b}, {1, out}, {n}};
    return specializer.choose(kernel, form, arguments, {grid, 1, 1}, {block, 1, 1});
  }

  module::Kernel kernel =
      module_of({pointer("a", false), pointer("b", false), pointer("out"), integer("n")},
                "if (i < n) out[i] = a[i] + b[i] + get_local_size(0);")
          .kernels[0];
  module::Form& form = kernel.forms[0];
  Specializer specializer;
  int x = 0, y = 0, z = 0; // Their addresses stand for allocations.
};

TEST_F(Specializing, AnAnswerRepeatsOnlyForALaunchWithTheSameFacts) {
  const void *const a = &x, *const b = &y, *const out = &z;
  const auto repeats = [&](const void* target, std::uint64_t n, std::size_t block,
                           std::size_t grid) {
    const ArgumentFacts arguments[] = {{1, a}, {1, b}, {1, target}, {n}};
    return specializer.would_repeat(arguments, {grid, 1, 1}, {block, 1, 1});
  };
  EXPECT_FALSE(repeats(out, 500, 64, 100));
  choose(a, b, out);
  EXPECT_TRUE(repeats(out, 500, 64, 100));
  EXPECT_TRUE(repeats(&form, 500, 64, 100)); // Another allocation of its own.
  EXPECT_FALSE(repeats(a, 500, 64, 100));
  EXPECT_FALSE(repeats(nullptr, 500, 64, 100));
  EXPECT_FALSE(repeats(out, 501, 64, 100));
  EXPECT_FALSE(repeats(out, 500, 32, 100));
  EXPECT_FALSE(repeats(out, 500, 64, 101));
}

TEST_F(Specializing, RestrictsOnlyWhatCannotOverlapAStore) {
  EXPECT_EQ(choose(&x, &y, &z).restricted, (Positions{0, 1, 2}));
  EXPECT_EQ(choose(&x, &x, &z).restricted, (Positions{0, 1, 2}));
  EXPECT_EQ(choose(&x, &z, &z).restricted, Positions{0});
  EXPECT_EQ(choose(&x, nullptr, &z).restricted, Positions{});
  form.parameters[2].may_restrict = false;
  EXPECT_EQ(choose(&x, &y, &z).restricted, (Positions{0, 1}));
  kernel.loads_pointers = true;
  EXPECT_EQ(choose(&x, &y, &z).restricted, Positions{});
}

TEST_F(Specializing, WhatHasChangedIsNeverFixedAgain) {
  EXPECT_EQ(choose(&x, &y, &z, 500).constants, (Constants{{3, 500}}));
  EXPECT_EQ(choose(&x, &y, &z, 501).constants, Constants{});
  EXPECT_EQ(choose(&x, &y, &z, 500).constants, Constants{});
  EXPECT_TRUE(choose(&x, &y, &z, 500, 64).fixes_block);
  EXPECT_FALSE(choose(&x, &y, &z, 500, 32).fixes_block);
  EXPECT_FALSE(choose(&x, &y, &z, 500, 64).fixes_block);
}

TEST_F(Specializing, AlignmentAndTheGridHoldOnlyWhileEveryLaunchHasHadThem) {
  const auto choose_at = [&](std::uint64_t b, std::size_t grid) {
    const ArgumentFacts arguments[] = {{256, &x}, {b, &y}, {520, &z}, {500}};
    return specializer.choose(kernel, form, arguments, {grid, 2, 1}, {64, 1, 1});
  };
  EXPECT_EQ(choose_at(16, 100).aligned, (Positions{0, 1}));
  EXPECT_EQ(choose_at(20, 100).aligned, Positions{0});
  EXPECT_EQ(choose_at(16, 100).aligned, Positions{0});
  EXPECT_EQ(choose_at(16, 100).grid, (Shape{100, 2, 1}));
  EXPECT_EQ(choose_at(16, 101).grid, Shape());
  EXPECT_EQ(choose_at(16, 100).grid, Shape());
}

TEST(Trials, OnlyAMeasuredGainWins) {
  const auto winner = [](std::vector<std::uint64_t> incumbent,
                         std::vector<std::uint64_t> challenger) {
    return Trial{.times = {std::move(incumbent), std::move(challenger)}}.winner();
  };
  EXPECT_EQ(winner({100, 100, 100}, {}), std::nullopt);
  EXPECT_EQ(winner({100}, {90}), std::nullopt);
  EXPECT_EQ(winner({100}, {50}), Side::Challenger);
  EXPECT_EQ(winner({100}, {200}), Side::Incumbent);
  EXPECT_EQ(winner({100, 100, 100}, {500, 90, 90}), Side::Challenger);
  EXPECT_EQ(winner({500, 100, 100}, {99, 99, 99}), Side::Incumbent);
}

TEST(Trials, TheSidesTakeTurnsUntilEachHasEnough) {
  Trial trial;
  std::string turns;
  for (const bool is_built : {false, false, true, true, true, true, true, true}) {
    const std::optional<Side> side = trial.next_turn(is_built);
    turns += side ? "ic"[static_cast<int>(*side)] : '-';
    if (side) ++trial.under_way[static_cast<int>(*side)];
  }
  EXPECT_EQ(turns, "iiccci--");
}

TEST_F(Specializing, WaitsUntilAKernelIsHot) {
  EXPECT_EQ(choose(&x, &y, &z, 500, 512, 1), Specialization());
  EXPECT_NE(choose(&x, &y, &z, 500, 512, 1), Specialization());
}

TEST_F(Specializing, SmallIntegersStayArgumentsWhereProductsMayFuse) {
  form.may_contract = true;
  EXPECT_EQ(choose(&x, &y, &z, 0xFFFFFFFF).constants, Constants{});
}

using Specialized = Shim;

// With CUPORT_SPECIALIZE=1 this passes through every kind of variant, and past their limit.
TEST_F(Specialized, ResultsStayRightForEveryOverlap) {
  const Kernel kernel(module_of(
      {pointer("a"), pointer("b"), pointer("c"), pointer("d"), integer("term")},
      "a[i] = term; b[i] = get_local_size(0); c[i] = a[i] + 1; d[i] = a[i] + b[i] + c[i];"));
  constexpr std::size_t kCount = 1024;
  const std::array buffers{upload(Ints(kCount)), upload(Ints(kCount)), upload(Ints(kCount)),
                           upload(Ints(kCount))};
  int launches = 0;
  for (const std::string_view use :
       {"0123", "0023", "0103", "0120", "0113", "0121", "0122", "0003", "0020", "0100", "0123"}) {
    const int term = ++launches < 10 ? -7 : launches;
    const int a = use[0] - '0', b = use[1] - '0', c = use[2] - '0', d = use[3] - '0';
    ASSERT_OK(
        kernel({kCount / kBlock, kBlock}, buffers[a], buffers[b], buffers[c], buffers[d], term));
    std::array<int, 4> expected{};
    expected[a] = term;
    expected[b] = kBlock;
    expected[c] = expected[a] + 1;
    expected[d] = expected[a] + expected[b] + expected[c];
    EXPECT_EQ(download(buffers[d], kCount), Ints(kCount, expected[d])) << use;
  }
}

} // namespace
} // namespace cuport::test
