#include "cli/cc/export/unit.h"

#include "cli/cc/command_line.h"
#include "cli/cc/crash_handler.h"
#include "cli/cc/explain.h"
#include "cli/cc/host_tools.h"
#include "cli/cc/inputs.h"
#include "cli/cc/reference.h"
#include "support/descriptor.h"
#include "translator/host/writer.h"
#include "translator/linker.h"

#include <llvm/ADT/ScopeExit.h>

#include <filesystem>
#include <iostream>

namespace cuport::driver {
namespace {

namespace fs = std::filesystem;

void make_whole(std::string& path) { path = fs::absolute(path).lexically_normal(); }

void make_paths_whole(host::HostSide& side) {
  for (host::HostFile& file : side.files) {
    make_whole(file.path);
    for (host::Include& include : file.includes) make_whole(include.path);
  }
  for (host::Include& include : side.forced) make_whole(include.path);
  std::ranges::for_each(side.headers, make_whole);
}

// The files after the colon of a Make rule.
Words prerequisites(std::string_view rule) {
  Words paths(1);
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$")
      paths.back() += rule[++at];
    else if (pair == "\\\n" || pair[0] == '\n' || pair[0] == ' ')
      paths.emplace_back();
    else
      paths.back() += pair[0];
  }
  std::erase(paths, "");
  return paths;
}

// A C or C++ file may have been compiled by GCC itself, which has more standards and levels than
// nvcc.
Words flags_of(const ProjectSource& source) {
  Words flags = source.flags;
  for (std::string& flag : flags)
    if (!source.path.ends_with(".cu") &&
        (flag.starts_with("-std=") || (flag.starts_with("-O") && flag != "-O")))
      flag.insert(0, "-Xcompiler=");
  return flags;
}

bool read_host_source(ExportUnit& unit, const Toolkit& toolkit) {
  ScratchFiles scratch;
  const std::string rule = scratch.new_file("rule");
  const auto list = [&](const char* flag) {
    Words command = host_compile_command(unit.request, toolkit, unit.language, unit.source.path);
    append(command, {flag, "-MT", "object", "-MF", rule});
    return run_program(command) == 0 ? prerequisites(support::read_file(rule)) : Words();
  };
  for (const std::string& path : list("-MM"))
    unit.side.files.push_back({.path = path, .text = support::read_file(path)});
  if (unit.side.files.empty()) return false;
  unit.side.headers = list("-M");
  return true;
}

void tell(const Translation& translation, const Request& request) {
  for (const Problem& problem : translation.problems) std::cerr << format_problem(problem, "error");
  if (request.explain && !translation.waits) std::cerr << explain_forms(translation.module);
}

bool read_cuda_source(ExportUnit& unit, const Toolkit& toolkit) {
  raise_standard_for_cccl(unit.request, toolkit, unit.source.path);
  const frontend::SourceOptions source = cuda_source(unit.request, toolkit, unit.source.path);
  TranslateOptions options = translate_options(unit.request, toolkit);
  options.attachment = reference_code(unit.request, toolkit, source);
  host::Writer writer(source, /*keeps_lines=*/false);
  std::optional<Translation> result = translate(source, options, writer.observer());
  if (!result) return false;
  tell(*result, unit.request);
  ScratchFiles scratch;
  if (!result->waits) add_reference(unit.request, {options.attachment}, scratch, result->module);
  std::optional<host::HostSide> side = writer.finish();
  if (!side) return false;
  unit.side = std::move(*side);
  unit.host_side_flags = host_side_flags(source);
  unit.translation = std::move(*result);
  return true;
}

// The device link happens now, so the exported build needs none.
void link_units(std::vector<ExportUnit>& units, const Request& request, const Toolkit& toolkit) {
  link::Linker linker;
  for (const ExportUnit& unit : units) linker.add(unit.translation.stored);
  ScratchFiles scratch;
  for (link::LinkedUnit& linked : linker.link(translate_options(request, toolkit)).units) {
    tell(linked.translation, request);
    add_reference(request, linked.attachments, scratch, linked.translation.module);
    for (ExportUnit& unit : units) {
      Translation& own = unit.translation;
      if (!own.waits || link::module_symbol(own.stored) != linked.symbol) continue;
      const std::vector<Problem> earlier = std::exchange(own, linked.translation).problems;
      own.problems.insert(own.problems.end(), earlier.begin(), earlier.end());
    }
  }
}

} // namespace

std::optional<std::vector<ExportUnit>> read_units(const Request& request, const Toolkit& toolkit) {
  const Request common = with_absolute_paths(request);
  const fs::path start = fs::current_path();
  const auto go_back = llvm::make_scope_exit([&] { fs::current_path(start); });
  std::vector<ExportUnit> units;
  for (const ProjectSource& source : project_sources(request.inputs, /*with_host_sources=*/true)) {
    fs::current_path(source.folder);
    set_current_source(source.path);
    ExportUnit& unit = units.emplace_back(
        ExportUnit{.source = source,
                   .request = with_absolute_paths(add_recorded_flags(common, flags_of(source)))});
    unit.language = language_of(source.path, unit.request);
    if (unit.language == Language::Binary)
      throw UsageError("'" + source.path +
                       "' is not a source; name its sources, or link it with -l");
    check_source(source.path);
    if (!(unit.language == Language::Cuda ? read_cuda_source : read_host_source)(unit, toolkit))
      return std::nullopt;
    make_paths_whole(unit.side);
  }
  link_units(units, common, toolkit);
  return units;
}

} // namespace cuport::driver
