#include "bench/suite/build.h"

#include "bench/suite/copy/copy.h"
#include "bench/suite/file/placeholders.h"
#include "support/environment.h"
#include "verify/built_program.h"

#include <algorithm>

namespace cuport::suite {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDropArchitectures = R"(skip=
for word do
  shift
  [ -z "$skip" ] || { skip=; continue; }
  case $word in
  -arch | -code | -gencode | --gpu-architecture | --gpu-code | --generate-code) skip=1 ;;
  -arch=* | -code=* | -gencode=* | --gpu-architecture=* | --gpu-code=* | --generate-code=*) ;;
  *) set -- "$@" "$word" ;;
  esac
done
)";

constexpr const char* kNoteDebugging = R"(case " $* " in
*" -G "* | *" --device-debug "*) : >"$CUPORT_SUITE_CUDA/unoptimised" ;;
esac
)";

std::string first_in(const char* variable, const std::string& entry) {
  const std::string rest = support::variable(variable);
  return rest.empty() ? entry : entry + ":" + rest;
}

std::string compiler_script(const std::string& compiler, const Recipe& recipe,
                            const Machine& machine) {
  const std::string arch =
      recipe.arch == "native" ? machine.arch : (recipe.arch == "keep" ? "" : recipe.arch);
  std::string text = "#!/bin/sh\nset -- \"$@\"";
  for (const std::string& flag : recipe.flags) text += " " + flag;
  text += std::string("\n") + kNoteDebugging + (arch.empty() ? "" : kDropArchitectures);
  return text + "exec " + shell_word(compiler) + (arch.empty() ? "" : " -arch=" + arch) +
         " \"$@\"\n";
}

// NVIDIA's layout, with the script in place of nvcc.
void make_toolkit(const fs::path& toolkit, const fs::path& real, const std::string& script) {
  fs::create_directories(toolkit / "bin");
  for (const fs::directory_entry& part : fs::directory_iterator(real))
    if (part.path().filename() != "bin")
      fs::create_symlink(part.path(), toolkit / part.path().filename());
  support::create_file(toolkit / "bin/nvcc").write(script, toolkit);
  fs::permissions(toolkit / "bin/nvcc", fs::perms::owner_all);
}

bool is_elf(const fs::path& file) {
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return false;
  std::string start(4, '\0');
  support::open_to_read(file).read(std::as_writable_bytes(std::span(start)), file);
  return start == "\177ELF";
}

bool is_ported(const verify::BuiltProgram& program) {
  return program.has_runtime || !program.modules.empty();
}

// What the ported build has made.
class Products {
public:
  Products(const Workplace& place, const FileSet& files) : place_(place) {
    const std::string root = place.root();
    for (fs::recursive_directory_iterator at(root), end; at != end; ++at) {
      const std::string path = at->path(), name = at->path().filename();
      if (name == "CMakeFiles") at.disable_recursion_pending();
      const auto old = files.files.find(path.substr(root.size()));
      const bool was_there = old != files.files.end();
      if (at->is_symlink() || name.ends_with(".o") || (was_there && !old->second->is_compiled) ||
          !is_elf(path))
        continue;
      if (name.ends_with(".so") || name.find(".so.") != name.npos)
        libraries_.add(path);
      else
        programs_.push_back(path);
    }
  }

  // The program that a case starts: the one that it names, or else the only one.
  Fault find(const Case& subject, Build& build) {
    Words named, ported;
    for (const std::string& path : programs_) {
      const std::string name = fs::path(path).filename();
      std::error_code error;
      if (!subject.executable.empty() &&
          !fs::equivalent(path, fs::path(place_.folder()) / subject.executable, error))
        continue;
      if (!is_ported(inspected(path)) && !is_ported(libraries_)) continue;
      ported.push_back(path);
      if (names(subject.run, name)) named.push_back(path);
    }
    const Words& chosen = named.empty() ? ported : named;
    if (chosen.empty())
      return {"its build makes no program with cuport-cc",
              "have it call nvcc or {nvcc}, and write into its own folder"};
    if (chosen.size() > 1)
      return {"it is not clear which program it runs", "name the one to verify with 'executable'"};
    build.executables.push_back(chosen[0].substr(place_.root().size()));
    for (const Words* modules : {&inspected(chosen[0]).modules, &std::as_const(libraries_).modules})
      for (const std::string& module : *modules)
        if (std::ranges::count(build.modules, module) == 0) build.modules.push_back(module);
    return {};
  }

private:
  static bool names(const std::string& command, const std::string& name) {
    constexpr std::string_view kBefore = " /'\"(;", kAfter = " '\");<>|&\n";
    const std::string text = " " + command + " ";
    for (std::size_t at = 0; (at = text.find(name, at + 1)) != text.npos;)
      if (kBefore.find(text[at - 1]) != text.npos &&
          kAfter.find(text[at + name.size()]) != text.npos)
        return true;
    return false;
  }

  const verify::BuiltProgram& inspected(const std::string& path) {
    const auto [known, is_new] = inspected_.try_emplace(path);
    if (is_new) known->second.add(path);
    // Asking for its shared libraries is slow, and seldom needed.
    if (is_new && !is_ported(known->second) && support::find_program(path))
      known->second = verify::inspect_program(path);
    return known->second;
  }

  const Workplace& place_;
  Words programs_;
  verify::BuiltProgram libraries_;
  std::map<std::string, verify::BuiltProgram> inspected_;
};

class Builder {
public:
  Builder(const Watch& watch, const Machine& machine, const FileSet& files,
          const BuildRequest& request)
      : watch_(watch), machine_(machine), files_(files), request_(request) {}

  Build run() {
    if (request_.with_nvcc) build_side(kCuda, machine_.nvcc, false);
    const bool needs_reference = request_.is_to_be_verified && !build_.sides[kCuda].is_built();
    build_side(kPorted, support::toolkit_path("cuda/bin/nvcc"), needs_reference);
    if (build_.sides[kPorted].is_built()) find_executables();
    return std::move(build_);
  }

private:
  Workplace place_of(std::size_t side) const { return {request_.folder, side, request_.cases[0]}; }

  void build_side(std::size_t side, const fs::path& compiler, bool with_reference) {
    const Recipe& recipe = request_.cases[0].recipe;
    const Workplace place = place_of(side);
    const fs::path real = compiler.parent_path().parent_path();
    make_toolkit(place.file("cuda"), real, compiler_script(compiler, recipe, machine_));
    build_.has_unchanged_files &= copy_files(files_, place.root(), place.file("cuda"));

    const support::Descriptor log = support::create_file(place.file("build.log"));
    support::Command command = place.command(recipe.command, log);
    const std::string libraries = real / (fs::exists(real / "lib64") ? "lib64" : "lib");
    command.environment["LIBRARY_PATH"] =
        first_in("LIBRARY_PATH", libraries + ":" + libraries + "/stubs");
    if (real != "/usr") command.environment["LD_RUN_PATH"] = first_in("LD_RUN_PATH", libraries);
    command.environment["CUPORT_REFERENCE"] = with_reference ? "1" : "0";
    command.environment["LC_ALL"] = "C"; // Its errors are read.
    command.environment["MAKEFLAGS"] = "";

    const Ending ending = supervise(watch_, command, {recipe.seconds, log.number()});
    const bool has_failed = !ending.status.ok();
    std::string output = has_failed ? log.read_from_start("the build's output") : "";
    for (std::size_t at = 0; (at = output.find(place.root(), at)) != output.npos;)
      output.erase(at, place.root().size());
    build_.sides[side] = {true, build_fault(ending, output),
                          static_cast<std::int64_t>(1e3 * ending.seconds),
                          ending.status.most_kibibytes, fs::exists(place.file("cuda/unoptimised"))};
  }

  void find_executables() {
    const Workplace place = place_of(kPorted);
    Products products(place, files_);
    for (const Case& subject : request_.cases)
      if ((build_.sides[kPorted].fault = products.find(subject, build_))) return;
    if (!build_.sides[kCuda].is_built()) return;
    for (const std::string& executable :
         std::set(build_.executables.begin(), build_.executables.end())) {
      const std::string path = place_of(kCuda).root() + executable;
      verify::BuiltProgram original;
      if (is_elf(path)) original.add(path);
      if (!is_elf(path) || is_ported(original))
        build_.sides[kCuda].fault = {"its build makes no program with nvcc",
                                     "have it call nvcc or {nvcc}, and not cuport-cc"};
    }
  }

  const Watch& watch_;
  const Machine& machine_;
  const FileSet& files_;
  const BuildRequest& request_;
  Build build_;
};

} // namespace

Workplace::Workplace(const std::string& unit_folder, std::size_t side, const Case& subject)
    : base_(unit_folder + (side == kCuda ? "/nvcc" : "/cuport")),
      folder_(root() + subject.folder.string()) {}

support::Command Workplace::command(const std::string& text,
                                    const support::Descriptor& output) const {
  support::Command command = shell_command(text, folder_, output);
  const std::string toolkit = file("cuda");
  // Make would split a path that has a space.
  const std::string nvcc = shell_word(toolkit) == toolkit ? toolkit + "/bin/nvcc" : "nvcc";
  command.environment["PATH"] = first_in("PATH", toolkit + "/bin");
  for (const char* name : {kNvccVariable, "NVCC", "CUDACXX"}) command.environment[name] = nvcc;
  for (const char* name :
       {kCudaVariable, "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDA_BIN_PATH", "CUDAToolkit_ROOT"})
    command.environment[name] = toolkit;
  return command;
}

Build build_program(const Watch& watch, const Machine& machine, const FileSet& files,
                    const BuildRequest& request) {
  return Builder(watch, machine, files, request).run();
}

} // namespace cuport::suite
