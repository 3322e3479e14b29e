#include "cli/cc/export/export.h"

#include "cli/cc/export/build_files.h"
#include "cli/cc/system.h"
#include "cli/status.h"
#include "module/serialize.h"
#include "translator/frontend/dialect_text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <iostream>
#include <set>

namespace cuport::driver {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

constexpr std::array kCcclFolders = {"thrust", "cub", "cuda", "nv"};

void check_destination(const Request& request) {
  if (request.inputs.empty()) throw UsageError("no input files; see --help");
  if (request.output.empty() || request.output == "-")
    throw UsageError("name the project's folder with -o");
  if (!fs::exists(request.output)) return;
  if (!fs::is_directory(request.output))
    throw UsageError("'" + request.output + "' is not a folder");
  if (!fs::is_empty(request.output) && !request.overwrite)
    throw UsageError("'" + request.output +
                     "' is not empty; choose another folder, or give --force "
                     "to write over its files");
}

// The name of the program whose main function is in this source, if there is one.
std::string program_of(const ExportUnit& unit, std::set<std::string>& taken) {
  static const llvm::Regex kMain("(^|(int|auto)[ \t]+)main[ \t]*\\(", llvm::Regex::Newline);
  if (!kMain.match(frontend::code_alone(unit.side.files.front().text))) return "";
  std::string stem = fs::path(unit.source.path).stem();
  std::ranges::replace_if(stem, [](char c) { return !llvm::isAlnum(c) && c != '-'; }, '_');
  std::string name = stem;
  for (int number = 2; !taken.insert(name).second; ++number)
    name = stem + "-" + std::to_string(number);
  return name;
}

// NVRTC runs cuport-cc, which the project is to do without.
void refuse_nvrtc(const ExportUnit& unit) {
  static const llvm::Regex kCall("(^|[^[:alnum:]_])nvrtcCompileProgram[[:space:]]*\\(");
  const auto is_nvrtc = [](const std::string& path) { return path.ends_with("/nvrtc.h"); };
  if (std::ranges::none_of(unit.side.headers, is_nvrtc)) return;
  for (const host::HostFile& file : unit.side.files)
    if (!is_nvrtc(file.path) && kCall.match(frontend::code_alone(file.text)))
      throw UsageError("'" + file.path +
                       "' compiles CUDA with NVRTC as it runs, which needs cuport-cc; move those "
                       "kernels into a .cu file to export the program");
}

void add_kernels(const ExportUnit& unit, const std::string& name, Files& files) {
  files["kernels/" + name + ".cl"] = files["translated/" + name + ".cl"] = unit.translation.opencl;
  files["translated/" + name + ".module"] = module::serialize(unit.translation.module);
  files["translated/" + name + ".h"] =
      host::epilogue(unit.side, {.module = "#include CUPORT_MODULE"});
}

class Export {
public:
  Export(const Request& request, const Toolkit& toolkit, std::vector<ExportUnit> units)
      : folder_(request.output), toolkit_(toolkit), units_(std::move(units)) {}

  int write() const {
    std::ranges::for_each(units_, refuse_nvrtc);
    const Words libraries = used_libraries();
    SourceTree tree(units_, toolkit_);
    Files files;
    std::vector<PlacedUnit> placed;
    std::set<std::string> programs;
    for (const ExportUnit& unit : units_) {
      const std::string name =
          unit.language == Language::Cuda ? fs::path(unit.source.output).replace_extension() : "";
      if (!name.empty()) add_kernels(unit, name, files);
      placed.push_back(
          {&unit, tree.add(unit, "translated/" + name + ".h"), name, program_of(unit, programs)});
    }
    files.merge(tree.files());
    files["CMakeLists.txt"] = cmake_lists(placed, tree, libraries);
    files["README.md"] = readme(placed);
    refuse_to_replace_sources(files);

    copy_toolkit(libraries);
    for (const auto& [path, text] : files) {
      fs::create_directories((folder_ / path).parent_path());
      write_file(as_operand(folder_ / path), text);
    }
    std::cout << "Wrote " << folder_.string() << ", which builds "
              << (programs.empty() ? "a library, since no source defines main"
                                   : llvm::join(programs, ", "))
              << ".\n";
    const auto is_whole = [](const ExportUnit& unit) { return unit.translation.problems.empty(); };
    return std::ranges::all_of(units_, is_whole) ? kSuccess : kRefused;
  }

private:
  fs::path runtime() const { return toolkit_.root + "/share/cuport/export"; }

  bool uses_header(const std::string& start) const {
    return std::ranges::any_of(units_, [&](const ExportUnit& unit) {
      return std::ranges::any_of(unit.side.headers, [&](const std::string& path) {
        return path.starts_with(toolkit_.include_folder + "/" + start);
      });
    });
  }

  // The headers of libraries/NAME start with cuNAME, or with NAME.
  Words used_libraries() const {
    if (!fs::exists(runtime() / "sources.cmake"))
      throw UsageError("the runtime's sources are not in '" + runtime().string() +
                       "'; build the whole toolkit");
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(runtime() / "libraries"))
      if (const std::string name = entry.path().filename();
          entry.is_directory() && (uses_header("cu" + name) || uses_header(name + ".h")))
        names.insert(name);
    if (names.contains("solver")) names.insert("blas");
    if (uses_header("cusolverSp") || uses_header("cusolverRf"))
      names.insert({"sparse", "sparse_solvers"});
    return {names.begin(), names.end()};
  }

  void refuse_to_replace_sources(const Files& files) const {
    std::set<fs::path> sources;
    for (const ExportUnit& unit : units_)
      for (const host::HostFile& file : unit.side.files) sources.insert(fs::canonical(file.path));
    for (const auto& [path, text] : files)
      if (sources.contains(fs::weakly_canonical(fs::absolute(folder_ / path))))
        throw UsageError("the project would overwrite the source '" + (folder_ / path).string() +
                         "'; choose another folder");
  }

  void copy_toolkit(const Words& libraries) const {
    const auto copy = [](const fs::path& from, const fs::path& to) {
      fs::create_directories(to.parent_path());
      fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    };
    const bool uses_cccl = std::ranges::any_of(
        kCcclFolders, [&](const char* name) { return uses_header(name + std::string("/")); });
    for (const auto& entry : fs::directory_iterator(toolkit_.include_folder)) {
      const std::string name = entry.path().filename();
      // That folder holds only links to CCCL's others.
      if (name == "cccl" ? uses_header("cccl/")
                         : uses_cccl || std::ranges::count(kCcclFolders, name) == 0)
        copy(entry, folder_ / "include" / name);
    }
    for (const auto& entry : fs::directory_iterator(runtime()))
      if (entry.path().filename() != "libraries")
        copy(entry, folder_ / "runtime" / entry.path().filename());
    for (const auto& entry : fs::directory_iterator(runtime() / "libraries"))
      if (!entry.is_directory() || entry.path().filename() == "common" ||
          std::ranges::count(libraries, entry.path().filename().string()) > 0)
        copy(entry, folder_ / "runtime/libraries" / entry.path().filename());
  }

  const fs::path folder_;
  const Toolkit& toolkit_;
  const std::vector<ExportUnit> units_;
};

} // namespace

int export_project(const Request& request, const Toolkit& toolkit) {
  check_destination(request);
  std::optional<std::vector<ExportUnit>> units = read_units(request, toolkit);
  return units ? Export(request, toolkit, std::move(*units)).write() : kRefused;
}

} // namespace cuport::driver
