// What is assumed of nvcc's output, against a program that it builds. That needs no GPU.
#include "module/serialize.h"
#include "support/process.h"
#include "support/temporary_folder.h"
#include "verify/cuda/elf.h"
#include "verify/initial_values.h"
#include "verify/names/arguments.h"
#include "verify/names/names.h"

#include <gmock/gmock.h>

#include <sstream>

namespace cuport::names {
namespace {

using testing::ElementsAre;

std::istringstream lines_from(const std::vector<std::string>& words) {
  const auto [status, text] = support::run_for_output({words}, true);
  EXPECT_TRUE(status.ok()) << words[0] << ": " << text;
  return std::istringstream(text);
}

std::vector<module::Module> modules_in(const std::string& program) {
  std::vector<module::Module> modules;
  const std::string start = module::serialize({}).substr(0, 10); // The magic word and the version.
  for (std::size_t at = 0; (at = program.find(start, at)) != program.npos; ++at)
    modules.push_back(module::deserialize(module::embedded_bytes(&program[at])));
  return modules;
}

std::map<std::string, recording::Bytes> lambdas_of(const std::string& program) {
  std::map<std::string, recording::Bytes> lambdas;
  std::istringstream lines = lines_from({program});
  for (std::string number, hex; lines >> number >> hex;)
    for (std::size_t i = 0; i < hex.size(); i += 2)
      lambdas["each<" + number + ","].push_back(
          std::byte(std::stoi(hex.substr(i, 2), nullptr, 16)));
  return lambdas;
}

// The bytes of a value, without its padding.
void add_members(const module::MemoryUse& memory, std::uint32_t index, const std::byte* at,
                 std::vector<int>& bytes) {
  const module::Type& type = memory.types[index];
  for (const module::Field& field : type.fields)
    add_members(memory, field.type, at + field.offset, bytes);
  for (std::size_t i = 0; type.kind != module::TypeKind::Struct && i < type.size; ++i)
    bytes.push_back(static_cast<int>(at[i]));
}

void expect_same_lambda(const module::Kernel& kernel, const recording::Bytes& theirs,
                        const recording::Bytes& ours) {
  std::vector<recording::Bytes> arguments = {theirs};
  ASSERT_EQ(adopt_nvcc_arguments(arguments, kernel), std::nullopt) << theirs.size() << " bytes";
  ASSERT_EQ(arguments[0].size(), ours.size());
  const std::uint32_t type = kernel.memory.views[kernel.memory.arguments.at(0).view].type;
  std::vector<int> adopted, wanted;
  add_members(kernel.memory, type, arguments[0].data(), adopted);
  add_members(kernel.memory, type, ours.data(), wanted);
  EXPECT_TRUE(ours.size() == 1 || adopted == wanted); // An empty lambda is one byte of anything.
}

void expect_all_names_to_match(const cuda::DeviceNames& names,
                               const std::vector<module::Module>& modules) {
  const Matcher matcher(modules);
  std::set<std::size_t> kernels, variables;
  for (const std::string& symbol : names.kernels)
    if (const Match match = matcher.kernel({{}, symbol, "main.cu"}); match && match.module == 0)
      kernels.insert(match.index);
  for (const std::string& symbol : names.variables)
    if (const Match match = matcher.variable(symbol, "", 0); match && match.module == 0)
      variables.insert(match.index);
  EXPECT_EQ(kernels.size(), modules[0].kernels.size());
  EXPECT_EQ(variables.size(), 8u);
  EXPECT_EQ(names.variables.size(), 8u);
  EXPECT_THAT(names.unrepeatable, ElementsAre("prints"));
  EXPECT_EQ(matcher.kernel({{}, "_Z9same_namePi", "other.cu"}).module, 1u);
}

std::set<std::string> sources_of(const std::string& path) {
  const std::string program = support::read_file(path);
  std::set<std::string> sources;
  std::istringstream lines = lines_from({"nm", "--defined-only", path});
  for (std::string address, kind, name; lines >> address >> kind >> name;)
    if (name.ends_with("__fatDeviceText"))
      sources.insert(cuda::source_of_device_code(program, std::stoull(address, nullptr, 16)));
  sources.erase("");
  return sources;
}

// One test, since building takes most of its time.
TEST(Nvcc, NamesAndLambdasAreUnderstood) {
  if (!support::find_program("nvcc")) GTEST_SKIP() << "there is no nvcc on the PATH";
  const support::TemporaryFolder folder;
  const std::string original = folder.file("original"), ported = folder.file("ported");
  const std::string sources = NVCC_SOURCES;
  for (const auto& [compiler, program] : {std::pair("nvcc", original), {CUPORT_CC, ported}})
    lines_from({compiler, "-std=c++17", "--extended-lambda", "-O0", sources + "/main.cu",
                sources + "/other.cu", "-o", program});
  const std::vector<module::Module> modules = modules_in(support::read_file(ported));
  ASSERT_EQ(modules.size(), 2u);
  expect_all_names_to_match(cuda::names_in_program(support::read_file(original)), modules);
  EXPECT_THAT(sources_of(original), ElementsAre("main.cu", "other.cu"));

  EXPECT_EQ(verify::wrongly_initialised(modules, support::read_file(original)), std::nullopt);
  for (const char* name : {"weights", "shared_total", "hidden"}) {
    std::vector<module::Module> changed = modules;
    for (module::Variable& variable : changed[0].variables)
      if (variable.source_name.ends_with(name)) variable.initial = {1};
    EXPECT_THAT(verify::wrongly_initialised(changed, support::read_file(original)),
                testing::Optional(testing::EndsWith(name)));
  }

  const auto theirs = lambdas_of(original), ours = lambdas_of(ported);
  std::size_t compared = 0;
  for (const module::Kernel& kernel : modules[0].kernels) {
    const std::string name = display_name(kernel.symbol), key = name.substr(0, name.find(',') + 1);
    if (!ours.contains(key)) continue;
    SCOPED_TRACE(name);
    expect_same_lambda(kernel, theirs.at(key), ours.at(key));
    ++compared;
  }
  EXPECT_EQ(compared, 16u);
}

} // namespace
} // namespace cuport::names
