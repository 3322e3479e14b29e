#include "verify/build_pair.h"

#include "support/environment.h"
#include "verify/built_program.h"
#include "verify/cuda/injection.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <sstream>

namespace cuport::verify {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

bool is_for_compiler(const std::string& word) {
  constexpr std::array kExtensions = {".cu", ".cpp", ".cc", ".cxx", ".c", ".o", ".a"};
  return word.starts_with('-') || word.starts_with('@') ||
         std::ranges::count(kExtensions, fs::path(word).extension().string()) != 0;
}

bool is_loaded_by_program(const std::string& word) {
  const std::string name = fs::path(word).filename();
  return name.ends_with(".so") || name.find(".so.") != std::string::npos || is_module_file(name);
}

// "-arch=sm_80" and "--arch" are both "arch".
std::string flag_name(const std::string& word) {
  const std::size_t start = word.find_first_not_of('-');
  return start == 0 || start == std::string::npos ? "" : word.substr(start, word.find('=') - start);
}

bool has_flag(const Words& words, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(words, [&](const std::string& word) {
    return std::ranges::count(names, flag_name(word)) != 0;
  });
}

// `obstacle` is why real CUDA cannot be had, if it cannot.
void choose(const PairRequest& request, const std::optional<std::string>& obstacle,
            ProgramPair& pair) {
  if (request.original == Original::Cuda && obstacle)
    throw std::runtime_error("real CUDA cannot be the reference, because " + *obstacle);
  pair.kind = request.original.value_or(obstacle ? request.fallback : Original::Cuda);
  pair.why_not_cuda = obstacle.value_or("");
}

// Returns the seconds that it took.
double compile(Words words, const std::string& program) {
  const auto start = std::chrono::steady_clock::now();
  words.insert(words.end(), {"-o", program});
  const support::ExitStatus status = support::run({words, {}, {{STDOUT_FILENO, STDERR_FILENO}}});
  if (!status.ok() || access(program.c_str(), X_OK) != 0)
    throw std::runtime_error(fs::path(words[0]).filename().string() +
                             " could not build the program");
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// With what cuport-cc does unasked, and without its own flags.
Words nvcc_command(const std::string& nvcc, const Words& words, const BuiltProgram& ported) {
  Words command = {nvcc, "--extended-lambda", "--expt-relaxed-constexpr"};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!flag_name(words[i]).starts_with("cuport-"))
      command.push_back(words[i]);
    else if (words[i] == "--cuport-arch" || words[i] == "--cuport-lowering")
      ++i;
  }
  if (ported.calls_cublas) command.insert(command.end(), {"-lcublas", "-lcublasLt"});
  for (const std::string& library : ported.libraries) command.push_back("-l" + library);
  const fs::path root = fs::canonical(nvcc).parent_path().parent_path();
  for (const char* folder : {"lib64", "lib"})
    if (fs::exists(root / folder) && root != "/usr")
      command.insert(command.end(), {"-Xlinker", "-rpath", "-Xlinker", root / folder});
  return command;
}

ProgramPair from_sources(const PairRequest& request) {
  if (has_flag(request.words,
               {"o", "output-file", "c", "compile", "dc", "E", "run", "lib", "shared", "dlink"}))
    throw std::runtime_error("the program is built and run in a folder of its own; leave out -o, "
                             "-c, -run and their kin");
  ProgramPair pair;
  std::optional<std::string> nvcc, obstacle;
  if (request.original.value_or(Original::Cuda) == Original::Cuda) {
    obstacle = cuda::why_unavailable();
    if (!obstacle) nvcc = find_nvcc();
    if (!obstacle && !nvcc) obstacle = "there is no nvcc";
  }
  choose(request, obstacle, pair);
  pair.folder = std::make_unique<support::TemporaryFolder>();
  pair.ported = pair.folder->file("ported");
  Words command = {support::toolkit_path("bin/cuport-cc")};
  if (pair.kind == Original::Cpu) command.emplace_back("--cuport-reference");
  // Both sides must take the same paths through the source.
  Words words = request.words;
  if (pair.kind == Original::Cuda &&
      !has_flag(words, {"arch", "gpu-architecture", "gencode", "generate-code"}))
    words.emplace_back("-arch=native");
  command.insert(command.end(), words.begin(), words.end());
  command.insert(command.end(), {"-lcublas", "-lcufft", "-lcurand", "-lcusolver", "-lcusparse"});
  pair.ported_seconds = compile(command, pair.ported);
  BuiltProgram ported = inspect_program(pair.ported);
  if (pair.kind == Original::Cpu) pair.original = pair.ported;
  if (pair.kind == Original::Cuda && nvcc) {
    pair.original = pair.folder->file("original");
    pair.original_seconds = compile(nvcc_command(*nvcc, words, ported), pair.original);
  }
  pair.modules = std::move(ported.modules);
  return pair;
}

ProgramPair from_programs(const PairRequest& request) {
  std::vector<BuiltProgram> natives, ports;
  for (const std::string& word : request.words) {
    if (is_loaded_by_program(word)) continue;
    BuiltProgram program = inspect_program(word);
    (program.has_runtime || !program.modules.empty() ? ports : natives)
        .push_back(std::move(program));
  }
  if (natives.size() + ports.size() > 2)
    throw std::runtime_error("name two programs at most; their arguments go after '--'");
  // A program whose kernels are all in the libraries that it loads has no module of its own.
  if (ports.empty() && !natives.empty() &&
      std::ranges::any_of(request.words, is_loaded_by_program)) {
    ports.push_back(std::move(natives.back()));
    natives.pop_back();
  }
  if (ports.empty())
    throw std::runtime_error(
        "no program here was built by cuport-cc; name that one too, or the sources");
  for (const std::string& word : request.words)
    if (is_loaded_by_program(word)) ports.back().add(word);
  if (ports.size() == 2 && ports[0].has_reference == ports[1].has_reference)
    throw std::runtime_error("both programs were built by cuport-cc; one must be nvcc's, or be "
                             "built with --cuport-reference");
  std::ranges::stable_partition(ports, &BuiltProgram::has_reference);

  ProgramPair pair{.ported = ports.back().path, .modules = ports.back().modules};
  std::optional<std::string> obstacle;
  if (request.original.value_or(Original::Cuda) == Original::Cuda)
    obstacle = natives.empty() ? "no program built by nvcc was named" : cuda::why_unavailable();
  choose(request, obstacle, pair);
  if (pair.kind == Original::Cuda) pair.original = natives[0].path;
  if (pair.kind == Original::Cpu) pair.original = ports[0].path;
  if (pair.kind == Original::Cpu && !ports[0].has_reference && ports[0].has_own_modules)
    throw std::runtime_error(
        (obstacle ? "real CUDA cannot be the reference, because " + *obstacle + ", and '" : "'") +
        pair.original +
        "' has no kernels for the CPU; build it with 'cuport-cc "
        "--cuport-reference', or with CUPORT_REFERENCE=1 in the environment");
  return pair;
}

} // namespace

std::optional<std::string> find_nvcc() {
  using support::variable;
  Words candidates = {variable("CUDACXX")};
  std::istringstream folders(variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');)
    candidates.push_back(fs::path(folder.empty() ? "." : folder) / "nvcc");
  for (const std::string& root :
       {variable("CUDA_HOME"), variable("CUDA_PATH"), std::string("/usr/local/cuda")})
    if (!root.empty()) candidates.push_back(root + "/bin/nvcc");
  for (const std::string& candidate : candidates) {
    const std::optional<std::string> path =
        candidate.empty() ? std::nullopt : support::find_program(candidate);
    if (!path) continue;
    // A link, a copy or a script may lead to cuport-cc, so only its own word will do.
    const auto [status, text] = support::run_for_output({{*path, "--version"}}, true);
    if (status.ok() && text.find("NVIDIA") != std::string::npos &&
        text.find("cuport") == std::string::npos)
      return path;
  }
  return std::nullopt;
}

std::string nvcc_version(const std::string& nvcc) {
  const std::string text = support::run_for_output({.words = {nvcc, "--version"}}).text;
  const std::size_t start = text.find(", V");
  return "nvcc" + (start == text.npos
                       ? ""
                       : " " + text.substr(start + 3, text.find('\n', start) - start - 3));
}

ProgramPair build_pair(const PairRequest& request) {
  if (request.words.empty())
    throw std::runtime_error("name the program's sources, or the built programs");
  return std::ranges::any_of(request.words, is_for_compiler) ? from_sources(request)
                                                             : from_programs(request);
}

} // namespace cuport::verify
