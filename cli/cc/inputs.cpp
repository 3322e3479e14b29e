#include "cli/cc/inputs.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

namespace cuport::driver {
namespace {

namespace fs = std::filesystem;

void check_file(const std::string& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw UsageError("cannot read '" + path + "': " + error.message());
  if (!fs::is_regular_file(status)) throw UsageError("'" + path + "' is not a regular file");
  if (!std::ifstream(path)) throw UsageError("cannot read '" + path + "': Permission denied");
}

// Compilers put up with a stray control character, and UTF-16 is full of zeros.
bool is_binary(const std::string& path) {
  constexpr std::size_t kSample = 4096;
  std::string start(kSample, '\0');
  start.resize(std::ifstream(path).read(start.data(), kSample).gcount());
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return false;
  const std::size_t odd = std::ranges::count_if(
      start, [](unsigned char byte) { return byte < ' ' && std::isspace(byte) == 0; });
  return odd > 3 && odd > start.size() / 20;
}

void check_folder(const fs::path& folder) {
  std::error_code error;
  if (!folder.empty() && !fs::is_directory(folder, error))
    throw UsageError("the folder '" + folder.string() + "' does not exist");
}

void check_outputs(const Request& request) {
  std::error_code error;
  if (fs::is_directory(request.output, error))
    throw UsageError("the output '" + request.output + "' is a folder");
  check_folder(fs::path(request.output).parent_path());
  check_folder(request.output_folder);
  if (request.keep) check_folder(request.keep_folder);
}

void check_count(const std::vector<Input>& inputs, const Request& request) {
  const auto sources = std::ranges::count_if(
      inputs, [](const Input& input) { return input.language != Language::Binary; });
  if (request.goal == Goal::OpenCl && inputs[0].language != Language::Cuda)
    throw UsageError("'" + inputs[0].path + "' is not a CUDA source");

  const bool one_output_each = request.goal == Goal::Objects || request.goal == Goal::HostSource ||
                               request.goal == Goal::ModuleFile ||
                               request.goal == Goal::Preprocessed ||
                               request.goal == Goal::Dependencies;
  if (one_output_each && sources == 0 && request.goal != Goal::ModuleFile)
    throw UsageError("none of the files is a source");
  if (one_output_each && sources > 1 && !request.output.empty())
    throw UsageError("-o names one file, but each source makes its own; leave it out or use -odir");
}

} // namespace

Language language_of(const fs::path& path, const Request& request) {
  static const std::map<std::string, Language> kByExtension = {
      {".cu", Language::Cuda},  {".cpp", Language::Cxx},    {".cc", Language::Cxx},
      {".cxx", Language::Cxx},  {".C", Language::Cxx},      {".c", Language::C},
      {".o", Language::Binary}, {".obj", Language::Binary}, {".a", Language::Binary},
      {".so", Language::Binary}};
  const auto known = kByExtension.find(path.extension());
  const bool is_binary = known == kByExtension.end()
                             ? path.filename().string().find(".so.") != std::string::npos
                             : known->second == Language::Binary;
  if (is_binary) return Language::Binary;
  if (request.language) return *request.language;
  if (request.goal == Goal::OpenCl) return Language::Cuda;
  if (known != kByExtension.end()) return known->second;
  throw UsageError("cannot tell the language of '" + path.string() +
                   "' from its name; say it with -x cu, -x c++ or -x c");
}

void check_source(const std::string& path) {
  check_file(path);
  if (is_binary(path)) throw UsageError("'" + path + "' is a binary file, and not source text");
}

std::vector<Input> checked_inputs(const Request& request) {
  if (request.inputs.empty()) throw UsageError("no input files; see --help");
  std::vector<Input> inputs;
  for (const std::string& path : request.inputs) {
    // Scripts learn the steps of a build from a dry run on a name that they have made up.
    std::error_code ignored;
    const bool is_made_up = request.dry_run && !fs::exists(path, ignored);
    if (!is_made_up) check_file(path);
    if (fs::equivalent(path, request.output, ignored))
      throw UsageError("the output would overwrite the input '" + path + "'");
    inputs.push_back({path, language_of(path, request)});
    if (!is_made_up && inputs.back().language != Language::Binary) check_source(path);
  }
  check_count(inputs, request);
  check_outputs(request);
  return inputs;
}

} // namespace cuport::driver
