#include "cli/cc/export/build_files.h"

#include "cli/cc/host_tools.h"
#include "translator/frontend/clang_flags.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace cuport::driver {
namespace {

// As one of CMake's arguments, in which nothing is expanded. `start` is CMake's own text.
std::string argument(const std::string& text, const std::string& start = "") {
  if (text.find_first_of(";\n") != text.npos || text.find("$<") != text.npos ||
      std::ranges::count(text, '[') != std::ranges::count(text, ']'))
    throw UsageError("a CMake list cannot hold '" + text +
                     "'; rename it, or move it into a header");
  const auto is_plain = [](char letter) {
    return llvm::isAlnum(letter) || llvm::StringRef("-_=+./,").contains(letter);
  };
  if (start.empty() && !text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = '"' + start;
  for (const char letter : text) {
    if (llvm::StringRef("\\\"$").contains(letter)) quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string call(const std::string& start, const Words& arguments) {
  constexpr std::size_t kWidth = 99;
  std::string text, line = start;
  for (const std::string& word : arguments) {
    if (line.size() + word.size() >= kWidth) text += std::exchange(line, " ") + "\n";
    line += " " + word;
  }
  return text + line + ")\n";
}

Words compile_options(const ExportUnit& unit, const SourceTree& tree) {
  Request request = unit.request;
  // The project has its own CUDA headers, and copies of all that the other folders gave.
  std::erase_if(request.include_folders,
                [&](const std::string& folder) { return tree.place_of_users(folder).empty(); });
  std::erase_if(request.system_include_folders, holds_cuda_headers);
  const bool is_cuda = unit.language == Language::Cuda;
  Words flags = is_cuda ? unit.host_side_flags : frontend::nvcc_identity_flags();
  append(flags, users_host_flags(request, unit.language));

  Words options;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const bool is_path = i > 0 && (flags[i - 1] == "-I" || flags[i - 1] == "-include");
    const std::string place = is_path ? tree.place_of_users(flags[i]) : "";
    options.push_back(place.empty() ? argument(flags[i])
                                    : argument(place, "${PROJECT_SOURCE_DIR}/"));
  }
  return options;
}

Words link_options(const std::vector<PlacedUnit>& units) {
  Words options;
  const Request& first = units.front().unit->request;
  for (const std::string& folder : first.library_folders)
    options.push_back(argument("-L" + std::filesystem::absolute(folder).string()));
  for (const std::string& flag : first.libraries)
    if (!is_cuda_library(flag)) options.push_back(argument(flag));
  // Such as -fopenmp.
  for (const PlacedUnit& placed : units)
    for (const std::string& flag : placed.unit->request.host_flags)
      if ((flag.starts_with("-f") || flag.starts_with("-Wl,") || flag == "-pthread") &&
          std::ranges::count(options, argument(flag)) == 0)
        options.push_back(argument(flag));
  return options;
}

// Each source is a target of its own, because one file may be compiled twice with other flags.
std::string source_target(const PlacedUnit& placed, const std::string& name,
                          const SourceTree& tree) {
  Words words = {argument(placed.path), "LANGUAGE",
                 placed.unit->language == Language::C ? "C" : "CXX"};
  if (!placed.kernels.empty()) append(words, {"KERNELS", argument(placed.kernels)});
  words.emplace_back("FLAGS");
  append(words, compile_options(*placed.unit, tree));
  return call("cuport_add_source(" + name, words);
}

std::string_view role_of(module::ParameterKind kind) {
  using enum module::ParameterKind;
  switch (kind) {
  case Value: return "The launch's argument";
  case Pointer: return "The launch's argument, a device address";
  case DynamicShared: return "The launch's dynamic shared memory";
  case Variable:
  case ConstantVariable: return "The storage of a device variable";
  case TextureReference: return "The handle of the texture that is bound";
  case Log: return "The buffer of `printf` and `assert`";
  case Image:
  case Sampler: break;
  }
  return "A part of a texture";
}

std::string kernel_section(const module::Kernel& kernel, const std::string& file) {
  std::string text = "\n### `" + kernel.entry + "`\n\nThis is `" + kernel.source_name + "`";
  if (!kernel.error.empty()) return text + ", which was not translated: " + kernel.error + "\n";
  const module::Form& form = kernel.forms.back();
  text += ", in `" + file + "`.";
  if (form.needs_block_size)
    text += " It is built for each shape of block, with `CUPORT_BLOCK_X`, `_Y` and `_Z` defined.";
  if (form.flat) text += " A block is launched as a work-group of one dimension.";
  if (form.parameters.empty()) return text + " It has no parameters.\n";
  text += "\n\n| Parameter | What it gets |\n|---|---|\n";
  for (const module::Parameter& parameter : form.parameters)
    text.append("| `" + parameter.type + " " + parameter.name + "` | ")
        .append(role_of(parameter.kind))
        .append(" |\n");
  return text;
}

constexpr const char* kReadmeOpening = R"(# An OpenCL port of a CUDA program

`cuport export` wrote this project. It builds with a C++20 compiler, CMake and OpenCL's headers, and
runs on any OpenCL driver. Calls of cuBLAS also need CLBlast when the program runs.

```sh
cmake -B build && cmake --build build --parallel 4
```

| Folder | Contents |
|---|---|
| `src/` | The host code. A kernel is a stub there, and a launch is a call of that stub. |
| `kernels/` | The kernels, as OpenCL C that you may edit |
| `translated/` | What cuport made of each source, with the forms of its kernels for each vendor |
| `include/`, `runtime/` | CUDA's headers and runtime, implemented on OpenCL |

After you edit a file in `kernels/`, build again. An edited kernel then runs as the file has it, on
every device. An edit outside the kernels counts for all of that file. Keep each kernel's name and
the types of its parameters.

## Kernels
)";

} // namespace

std::string cmake_lists(const std::vector<PlacedUnit>& units, const SourceTree& tree,
                        const Words& libraries) {
  std::string text = "cmake_minimum_required(VERSION 3.18)\nproject(port C CXX)\n\n" +
                     call("set(CUPORT_LIBRARIES", libraries) + "include(runtime/runtime.cmake)\n\n";
  const auto name_of = [](std::size_t number) { return "source." + std::to_string(number + 1); };
  Words shared;
  for (std::size_t i = 0; i < units.size(); ++i) {
    text += source_target(units[i], name_of(i), tree);
    if (units[i].program.empty()) shared.push_back("$<TARGET_OBJECTS:" + name_of(i) + ">");
  }
  Words linked = link_options(units);
  linked.insert(linked.begin(), "cuport.libraries");
  // Several programs take only what they need of the other sources.
  if (units.size() - shared.size() != 1 && !shared.empty()) {
    text += "\n" + call("add_library(port.common STATIC", std::exchange(shared, {})) +
            call("target_link_libraries(port.common PUBLIC", linked);
    linked = {"port.common"};
  }
  for (std::size_t i = 0; i < units.size(); ++i) {
    const std::string& program = units[i].program;
    if (program.empty()) continue;
    text +=
        "\n" +
        call("add_executable(program." + program + " $<TARGET_OBJECTS:" + name_of(i) + ">", shared);
    text += call("set_target_properties(program." + program, {"PROPERTIES OUTPUT_NAME", program});
    text += call("target_link_libraries(program." + program + " PRIVATE", linked);
  }
  return text;
}

std::string readme(const std::vector<PlacedUnit>& units) {
  std::string text = kReadmeOpening;
  for (const PlacedUnit& placed : units)
    for (const module::Kernel& kernel : placed.unit->translation.module.kernels)
      text += kernel_section(kernel, "kernels/" + placed.kernels + ".cl");
  return text;
}

} // namespace cuport::driver
