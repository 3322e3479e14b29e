#include "support/temporary_folder.h"
#include "tests/capture/examples.h"
#include "verify/recording/reader.h"
#include "verify/recording/writer.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace cuport::recording {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Region region_at(std::uint64_t address, const Bytes& before, const Bytes& after) {
  return {{MemoryKind::Device, address, before.size()}, Contents::of(before), Contents::of(after)};
}

// What samples/version1.rec holds. Every field has a value other than its default.
Whole first_sample() {
  const auto kernel = std::make_shared<Callee>(
      Callee{CalleeKind::Kernel, "_Z4blurPf", "blur.cu", {"_Z4blurPf", "_Z4fillPf"}});
  const auto graph = std::make_shared<Callee>(Callee{CalleeKind::Other, "cuGraphLaunch"});
  const TexelFormat format = {{32, 32}, 2};
  Region variable = region_at(0x1000, Bytes(kChunkSize + 3), Bytes(kChunkSize + 3, std::byte{7}));
  variable.allocation = {MemoryKind::Variable, 0x1000, kChunkSize + 3, "table", "blur.cu"};
  variable.reruns = {variable.before};
  variable.marks = {{MarkKind::Atomic, 4, 8}};
  Region array = region_at(1 << 30, noise(48, 1), noise(48, 2));
  array.allocation = {MemoryKind::Array, 1 << 30, 48, "", "", {format, 1, 2, 3, 1}};
  array.reruns = {array.after};
  const Texture texture = {
      5,    "image", true, ResourceKind::Pitch2D, 0x1000, format, 2, 3, 32, {1, 2, 3},
      true, true,    true, {1, 2, 3, 4}};
  return {{{ReferenceKind::Cuda, "CUDA 13.0", "A GPU"}, {"./blur", "-n"}, {"a module"}},
          {{kernel,
            3,
            4,
            {{1, 2, 3}, {4, 5, 6}, 7, true},
            {true, 3},
            {bytes_of(0x1000L), {}},
            {variable, array},
            {texture},
            {{Variation::Poison, "poisoned"}},
            {"a race"},
            1 << 20}},
          {3, 6, "it crashed", {{kernel, 10, 1, 2, 3, 4, "why"}, {graph, 1}}, {"a note"}}};
}

// What samples/version2.rec holds.
Whole second_sample() {
  Whole whole = first_sample();
  whole.launches[0].printed = {{Variation::Repeat, {"a\n", "b"}}, {Variation::Poison, {"c"}}};
  whole.launches[0].watch = {
      Coverage::Part,
      {{RaceKind::Lockstep, "a.cu:1", "a.cu:2", 0x1004, "tile", true, RaceScope::Grid, true}},
      {{0x1004, 4, 9, true}}};
  whole.launches[0].exposed = {0x1000};
  whole.end.host_written = {0x1000, 0x2000};
  return whole;
}

// What samples/version3.rec holds.
Whole sample() {
  Whole whole = second_sample();
  auto kernel = std::make_shared<Callee>(*whole.launches[0].callee);
  kernel->module = "a loaded module";
  whole.launches[0].callee = whole.end.tallies[0].callee = kernel;
  return whole;
}

auto comparable(const Launch& l) {
  return std::tie(*l.callee, l.ordinal, l.sequence, l.configuration, l.blas, l.arguments, l.regions,
                  l.textures, l.reruns, l.evidence, l.device_bytes, l.printed, l.watch, l.exposed);
}

void expect_sample(const Whole& read, const Whole& wanted = sample()) {
  EXPECT_TRUE(read.header == wanted.header);
  ASSERT_EQ(read.launches.size(), 1u);
  EXPECT_TRUE(comparable(read.launches[0]) == comparable(wanted.launches[0]));
  EXPECT_TRUE(read.launches[0].regions[1].after.flat() == noise(48, 2));
  const auto rest = [](const End& e) {
    return std::tuple(e.exit_code, e.signal, e.failure, e.notes, counts(e.tallies.at(0)),
                      e.tallies[0].reason, *e.tallies.at(1).callee, e.host_written);
  };
  EXPECT_TRUE(rest(read.end) == rest(wanted.end));
  EXPECT_EQ(read.end.tallies[0].callee, read.launches[0].callee);
}

std::string stored(const Whole& whole) {
  const support::TemporaryFolder folder;
  FileWriter file(folder.file("a.rec"), whole.header);
  for (const Launch& launch : whole.launches) file.add(launch);
  file.finish(whole.end);
  return support::read_file(folder.file("a.rec"));
}

Whole read_back(const std::string& bytes) { return read_all(*open_bytes(bytes)); }

TEST(Recording, KeepsEveryField) { expect_sample(read_back(stored(sample()))); }

TEST(Recording, ReadsVersion1) {
  expect_sample(read_all(*open_file(SAMPLES "/version1.rec")), first_sample());
}

TEST(Recording, ReadsVersion2) {
  expect_sample(read_all(*open_file(SAMPLES "/version2.rec")), second_sample());
}

TEST(Recording, ReadsVersion3) { expect_sample(read_all(*open_file(SAMPLES "/version3.rec"))); }

TEST(Recording, NoticesAnyChangedByteAndAnyCut) {
  const std::string good = stored(sample());
  EXPECT_LT(good.size(), 2000u);
  for (std::size_t i = 0; i < good.size(); ++i) {
    std::string changed = good;
    changed[i] ^= 1 << i % 8;
    EXPECT_THROW(read_back(changed), FormatError) << i;
    EXPECT_THROW(read_back(good.substr(0, i)), CutShort) << i;
  }
  EXPECT_THROW(read_back(good + '\n'), FormatError);
}

TEST(Recording, SaysWhatIsWrong) {
  const std::string good = stored(sample());
  const auto expect_error = [](const std::string& bytes, const char* text) {
    EXPECT_THAT([&] { read_back(bytes); }, ThrowsMessage<FormatError>(HasSubstr(text)));
  };
  expect_error("", "is empty");
  expect_error("#include <stdio.h>", "was not made by 'cuport verify --record'");
  expect_error(std::string(good).replace(8, 1, "\4"), "has format 4");
  expect_error(good.substr(0, 500), "cut short after 500 bytes");
  expect_error(std::string(good).erase(300, 1), "is damaged");
  EXPECT_THROW(open_file("/no/such.rec"), std::system_error);
}

TEST(Recording, RefusesLaunchesThatBreakTheRules) {
  for (const auto spoil : std::initializer_list<void (*)(Launch&)>{
           [](Launch& l) { ++l.regions[0].allocation.size; },
           [](Launch& l) { l.regions[1].allocation.address = 0x1008; },
           [](Launch& l) { l.regions[1].allocation.address = -8; },
           [](Launch& l) { l.regions[1].allocation.shape.depth = 4; },
           [](Launch& l) { l.regions[0].marks[0].size = -1; },
           [](Launch& l) { l.regions[0].reruns.clear(); },
           [](Launch& l) { l.regions[0].after.chunks[0] = l.regions[0].after.chunks[1]; },
           [](Launch& l) {
             l.callee = std::make_shared<Callee>(Callee{CalleeKind::Blas, "cublasSdot_v2"});
           }}) {
    Whole whole = sample();
    spoil(whole.launches[0]);
    EXPECT_THROW(read_back(stored(whole)), FormatError);
  }
}

TEST(Recording, LeavesNoFileWithoutAnEnd) {
  const support::TemporaryFolder folder;
  FileWriter(folder.file("a.rec"), {}).add(sample().launches[0]);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

// An idle buffer, one that every launch rewrites, and one that is freed and made anew elsewhere.
TEST(Recording, SendsIdleMemoryOnceAndBoundsTheReader) {
  constexpr std::size_t kSize = 16 << 10, kLaunches = 200, kSpare = 8 * kSize;
  std::string bytes;
  const auto send = [&](auto more) { bytes.append((const char*)more.data(), more.size()); };
  Writer writer({}, send, {}, kSpare);
  const auto callee = std::make_shared<Callee>();
  const Bytes idle = noise(kSize, 0);
  for (unsigned i = 1; i <= kLaunches; ++i) {
    Launch launch = {.callee = callee, .device_bytes = 3 * kSize};
    if (i == 1 || i == kLaunches / 2) launch.regions.push_back(region_at(kSize, idle, idle));
    launch.regions.push_back(region_at(2 * kSize, noise(kSize, i), noise(kSize, i + 1)));
    if (i > kLaunches / 2) {
      const Bytes fleeting = noise(kSize, 1000 + i);
      launch.regions.push_back(region_at(i * kSize, fleeting, fleeting));
    }
    writer.add(launch);
  }
  writer.finish({});
  const std::string_view mark(reinterpret_cast<const char*>(idle.data()), 32);
  EXPECT_EQ(bytes.find(mark), bytes.rfind(mark));
  EXPECT_LT(bytes.size(), (kLaunches * 3 / 2 + 2) * (kSize + 1024));

  const auto source = open_bytes(bytes);
  unsigned count = 0;
  while (const auto launch = source->next()) {
    EXPECT_LE(static_cast<Reader&>(*source).bytes_held(), 2 * 3 * kSize + kSpare);
    ++count;
    const Region& rewritten = launch->regions[count == 1 || count == kLaunches / 2];
    EXPECT_TRUE(rewritten.before.flat() == noise(kSize, count));
  }
  EXPECT_EQ(count, kLaunches);
}

} // namespace
} // namespace cuport::recording
