// What is stored. The files in samples/ were written by the release that brought each version, and
// are never written again.
#include "support/process.h"
#include "support/temporary_folder.h"
#include "tests/shim/support.h"

#include "module/serialize.h"
#include "runtime_shim/device/binary_cache.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace cuport::test {
namespace {

namespace fs = std::filesystem;
using runtime::BinaryCache;

const fs::path kSamples = CUPORT_SAMPLES;

std::string contents(const fs::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

// Every field of version 1 differs from its default.
module::Module first_sample() {
  module::Module module =
      module_of({pointer("out"), pointer("in", false), integer("n"),
                 trailing(module::ParameterKind::Variable, "__global int*", "v", 1)},
                "out[i] = in[i] + n + *v;");
  module.architecture = 800;
  module.settings = {false, true, 48};
  module.variables = {{"p", "ns::p", module::VariableKind::Constant, 16, {}, {{8, 1, -4}}},
                      {"v", "v", module::VariableKind::Managed, 4, {200, 1}}};
  module::Kernel& kernel = module.kernels[0];
  kernel.forms.insert(kernel.forms.begin(), {module::Target::Amd,
                                             module::Lowering::Resumable,
                                             "why",
                                             true,
                                             true,
                                             false,
                                             "preamble",
                                             "attributes",
                                             {},
                                             "body"});
  kernel.static_shared_bytes = 300;
  kernel.max_threads_per_block = 128;
  kernel.min_blocks_per_processor = 2;
  kernel.loads_pointers = true;
  kernel.memory = {.types = {{},
                             {module::TypeKind::Pointer, 8, 2},
                             {module::TypeKind::Struct, 24, 0, {{"next", 8, 1}}}},
                   .views = {{}, {2, {{8, module::Use::kSlot, 7, 1}}, {0}}},
                   .arguments = {{"out", 1}},
                   .variables = {{1, 1}},
                   .synchronizes = true,
                   .accumulates = true};
  kernel.nvcc_layouts = {{1, 24, 16, {{8, 4, 12}}}};
  module.variables[1].identity = "v";
  module.function_addresses = {{"f", 3}};
  module.reference = "code";
  module.kernels.push_back({.symbol = "lost", .error = "it is recursive"});
  return module;
}

// And every field of version 2.
module::Module second_sample() {
  module::Module module = first_sample();
  module::Kernel& kernel = module.kernels[0];
  kernel.wait_line = 12;
  kernel.needs_doubles = kernel.notes_waits = true;
  kernel.memory.views[1].uses[0].store_line = 13;
  kernel.memory.views[1].uses[0].load_line = 14;
  module::Form& form = kernel.forms[1];
  form.flushes_floats = form.may_contract = form.reads_block_index = form.reads_clock = true;
  form.function_numbers = {3, 1ULL << 63};
  form.parameters[0].is_restrict = true;
  form.parameters.push_back({.kind = module::ParameterKind::Image, .image_dimensions = 3});
  return module;
}

// And every field of version 3.
module::Module third_sample() {
  module::Module module = second_sample();
  module::Form& form = module.kernels[0].forms[0];
  form.warp_need = module::WarpNeed::OwnWaves;
  form.adds_reals = true;
  form.matrix_architecture = 80;
  form.matrix_processors = {"gfx90a", "gfx942"};
  return module;
}

// And of version 4.
module::Module fourth_sample() {
  module::Module module = third_sample();
  module.kernels[0].recurses = true;
  return module;
}

// And of version 5.
module::Module fifth_sample() {
  module::Module module = fourth_sample();
  module.kernels[0].launches = {{32, 4, 2, 65536}, {}};
  return module;
}

// And of version 6.
module::Module sample_module() {
  module::Module module = fifth_sample();
  module.kernels[0].broadcasts_constants = true;
  module.settings.fast_divide = true;
  return module;
}

TEST(ModuleFormat, ReadsWhatItWrites) {
  EXPECT_TRUE(module::deserialize(module::serialize(sample_module())) == sample_module());
}

TEST(ModuleFormat, ReadsVersion1) {
  EXPECT_TRUE(module::deserialize(contents(kSamples / "module-v1.bin")) == first_sample());
}

TEST(ModuleFormat, ReadsVersion2) {
  EXPECT_TRUE(module::deserialize(contents(kSamples / "module-v2.bin")) == second_sample());
}

TEST(ModuleFormat, ReadsVersion3) {
  EXPECT_TRUE(module::deserialize(contents(kSamples / "module-v3.bin")) == third_sample());
}

TEST(ModuleFormat, ReadsVersion4) {
  EXPECT_TRUE(module::deserialize(contents(kSamples / "module-v4.bin")) == fourth_sample());
}

TEST(ModuleFormat, ReadsVersion5) {
  EXPECT_TRUE(module::deserialize(contents(kSamples / "module-v5.bin")) == fifth_sample());
}

TEST(ModuleFormat, ReadsVersion6) {
  EXPECT_TRUE(module::deserialize(contents(kSamples / "module-v6.bin")) == sample_module());
}

module::Module module_in(const fs::path& object) {
  const std::string bytes = contents(object);
  return module::deserialize(module::embedded_bytes(&bytes.at(bytes.find("CUPORTMD"))));
}

TEST(ModuleFormat, KnowsWhichKernelsBroadcastConstants) {
  const support::TemporaryFolder folder;
  const fs::path object = fs::path(folder.path()) / "constants.o";
  support::run_for_output({.words = {CUPORT_CC, "-c", kSamples / "constants.cu", "-o", object}});
  const module::Module module = module_in(object);
  ASSERT_EQ(module.kernels.size(), 8);
  for (const module::Kernel& kernel : module.kernels)
    EXPECT_EQ(kernel.broadcasts_constants, kernel.entry.starts_with("same")) << kernel.entry;
}

TEST(ModuleFormat, ForeseesLaunches) {
  const support::TemporaryFolder folder;
  const fs::path object = fs::path(folder.path()) / "launches.o";
  support::run_for_output({.words = {CUPORT_CC, "-c", kSamples / "launches.cu", "-o", object}});
  const module::Module module = module_in(object);
  std::map<std::string, std::vector<module::ForeseenLaunch>> found;
  for (const module::Kernel& kernel : module.kernels) found[kernel.source_name] = kernel.launches;
  const decltype(found) wanted{{"tiled", {{32, 16, 1, 4096}}},
                               {"sized<3>", {{96, 1, 1, 98304}}},
                               {"allowed", {{0, 0, 0, 65536}}},
                               {"changed", {{}}},
                               {"never", {}}};
  EXPECT_TRUE(found == wanted);
}

// Of the kernels of facts.cu: stored as version 1, and as the translator has just made them.
TEST(ModuleFormat, KnowsWhatFormsDo) {
  const support::TemporaryFolder folder;
  const fs::path object = fs::path(folder.path()) / "facts.o";
  support::run_for_output({.words = {CUPORT_CC, "-c", kSamples / "facts.cu", "-o", object}});
  for (const fs::path& file : {kSamples / "facts-v1.bin", object}) {
    SCOPED_TRACE(file);
    const module::Module module = module_in(file);
    ASSERT_EQ(module.kernels.size(), 2);
    for (const module::Kernel& kernel : module.kernels) {
      const bool does_all = kernel.entry == "everything";
      const module::Form& form = kernel.forms.front();
      EXPECT_EQ(form.may_contract, does_all);
      EXPECT_EQ(form.reads_block_index, does_all);
      EXPECT_EQ(form.reads_clock, does_all);
      EXPECT_EQ(form.function_numbers.size(), does_all ? 2 : 0);
      EXPECT_EQ(form.parameters.at(0).is_restrict, does_all);
      EXPECT_EQ(std::ranges::count(form.parameters, 1, &module::Parameter::image_dimensions),
                does_all ? 1 : 0);
    }
  }
}

TEST(ModuleFormat, RefusesEveryCutAndEveryChangedByte) {
  const std::string whole = module::serialize(sample_module());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 0x10;
    EXPECT_THROW(module::deserialize(changed), module::FormatError) << at;
    EXPECT_THROW(module::deserialize(whole.substr(0, at)), module::FormatError) << at;
  }
}

TEST(ModuleFormat, RefusesIndicesThatLeadNowhere) {
  module::Module module = sample_module();
  module.variables.pop_back();
  EXPECT_THROW(module::deserialize(module::serialize(module)), module::FormatError);
}

class Cache : public testing::Test {
protected:
  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  support::TemporaryFolder temporary;
  std::string folder = temporary.path();
};

TEST_F(Cache, ReadsVersion1) {
  fs::copy(kSamples / "cache-v1", folder);
  const auto found = BinaryCache(folder).load("a key");
  ASSERT_TRUE(found);
  EXPECT_EQ(found->binary, "a binary");
  EXPECT_EQ(found->registers.count, 40);
  EXPECT_FALSE(BinaryCache(folder).load("another key"));
}

TEST_F(Cache, ADamagedEntryIsAMissAndIsReplaced) {
  const BinaryCache cache(folder);
  cache.store("key", {"binary", {8, 4}});
  ASSERT_EQ(files().size(), 1U);
  const std::string whole = contents(files()[0]);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string changed = whole;
    changed[at] ^= 2;
    for (const std::string& damaged : {changed, whole.substr(0, at)}) {
      std::ofstream(files()[0], std::ios::binary) << damaged;
      EXPECT_FALSE(cache.load("key")) << at;
    }
  }
  cache.store("key", {"binary", {8, 4}});
  EXPECT_TRUE(cache.load("key"));
  EXPECT_EQ(files().size(), 1U);
}

TEST_F(Cache, AFolderThatCannotExistIsNoError) {
  std::ofstream(folder + "/file") << "in the way";
  const BinaryCache cache(folder + "/file/cache");
  cache.store("key", {"binary"});
  EXPECT_FALSE(cache.load("key"));
}

TEST_F(Cache, TrimmingKeepsWhatWasUsedAndWhatIsNotOurs) {
  for (const char* key : {"a", "b", "c"}) BinaryCache(folder).store(key, {std::string(1000, 'x')});
  std::ofstream(folder + "/notes.txt") << std::string(5000, 'x');
  for (const fs::path& file : files())
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  const BinaryCache cache(folder, 1500);
  ASSERT_TRUE(cache.load("b"));
  cache.trim();
  EXPECT_TRUE(cache.load("b"));
  EXPECT_EQ(files().size(), 2U);
  EXPECT_TRUE(fs::exists(folder + "/notes.txt"));
}

} // namespace
} // namespace cuport::test
