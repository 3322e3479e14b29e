#include "runtime_shim/interop/library_programs.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/device/nvidia_compiler.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/kernels/preload.h"
#include "runtime_shim/queue/build_pauses.h"
#include "support/encoding.h"

#include <algorithm>
#include <filesystem>

namespace cuport::interop {

using namespace runtime;

void fields(auto& io, support::Is<ProgramText> auto& text) { io.all(text.source, text.options); }

namespace {

// A program that is run at many sizes must not start ever more slowly.
constexpr std::size_t kMostNoted = 24;

// Sources run to 100 kB, and a short call cannot afford to hash that.
std::size_t hash_of(std::string_view source, std::string_view options) {
  return source.size() ^ std::hash<std::string_view>()(options);
}

// By name and size, since `cuport run` builds in a new folder each time. Two executables that share
// both only waste each other's time.
std::string notes_key(const Device& device) {
  std::error_code ignored;
  const std::filesystem::path file = std::filesystem::read_symlink("/proc/self/exe", ignored);
  return cache_key(device.capabilities(),
                   file.filename().string() + '/' + std::to_string(file_size(file, ignored)),
                   "library programs 1");
}

std::vector<ProgramText> noted_programs(const Device& device) {
  const auto entry = BinaryCache(settings().cache_folder).load(notes_key(device));
  return entry ? support::decode<std::vector<ProgramText>>(entry->binary)
               : std::vector<ProgramText>();
}

void note(const Device& device, const ProgramText& text) {
  std::vector<ProgramText> noted = noted_programs(device);
  std::erase(noted, text);
  if (noted.size() >= kMostNoted) noted.erase(noted.begin());
  noted.push_back(text);
  BinaryCache(settings().cache_folder).store(notes_key(device), {support::encode(noted)});
}

} // namespace

LibraryPrograms::Entry* LibraryPrograms::find(std::string_view source, const std::string& options) {
  for (auto [each, last] = by_hash_.equal_range(hash_of(source, options)); each != last; ++each)
    if (each->second.text.options == options && each->second.text.source == source)
      return &each->second;
  return nullptr;
}

LibraryPrograms::Entry& LibraryPrograms::build(Device& device, const ProgramText& text) {
  const auto start = std::chrono::steady_clock::now();
  const BuiltProgram built = build_program(device, text.source, text.options);
  const auto time = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
  trace("a library's kernels (" + text.options + "); " + (built.from_cache ? "loaded" : "built") +
        " in " + std::to_string(time) + " ms");
  return by_hash_.emplace(hash_of(text.source, text.options), Entry{text, built.program})->second;
}

cl_kernel LibraryPrograms::kernel(Queue& queue, std::string_view source, const std::string& options,
                                  const char* entry) {
  Entry* found = find(source, options);
  if (!found) {
    const BuildPause pause(queue);
    found = &build(queue.device(), {std::string(source), options});
    if (has_built_ahead_) note(queue.device(), found->text);
    queue.follow_default_rules();
  }
  auto kernel = found->kernels.find(std::string_view(entry));
  if (kernel == found->kernels.end())
    kernel = found->kernels.emplace(entry, make_kernel(found->program, entry)).first;
  return kernel->second.get();
}

void LibraryPrograms::build_ahead(Device& device, const std::vector<ProgramText>& foreseen) {
  std::vector<ProgramText> wanted;
  const auto want = [&](const std::vector<ProgramText>& texts) {
    for (const ProgramText& text : texts)
      if (!find(text.source, text.options) && std::ranges::count(wanted, text) == 0)
        wanted.push_back(text);
  };
  if (!std::exchange(has_built_ahead_, true)) want(noted_programs(device));
  want(foreseen);
  const bool compiles_directly = compiles_without_context(device.capabilities());
  build_at_start(device, wanted.size(), [&](std::size_t i) {
    if (compiles_directly)
      compile_early(device.capabilities(), wanted[i].source, wanted[i].options);
    build(device, wanted[i]);
  });
}

} // namespace cuport::interop
