#include "bench/suite/draft/makefile.h"

#include "bench/suite/copy/copy.h"
#include "support/temporary_folder.h"

#include <re2/re2.h>

#include <algorithm>
#include <sstream>

namespace cuport::suite {
namespace {

namespace fs = std::filesystem;

constexpr double kSeconds = 20;

Words dry_run(const Watch& watch, const std::string& arguments, const std::string& folder) {
  const support::Descriptor output = support::memory_file();
  support::Command command =
      shell_command("make -nk " + arguments + " 2>/dev/null", folder, output);
  command.environment.insert({{"LC_ALL", "C"}, {"MAKEFLAGS", ""}});
  if (supervise(watch, command, {kSeconds, output.number()}).reason != Ending::Reason::Ended)
    return {};
  return commands_in(output.read_from_start("make's output"));
}

// Under -n, make goes into another folder only by $(MAKE), and many Makefiles say `make`.
Words building_commands(const Watch& watch, const fs::path& folder, int depth = 0) {
  static const RE2 descends(
      R"(^(?:cd +([^\s;&/][^\s;&]*) *(?:;|&&) *make|make -C *([^\s/]\S*));?$)");
  constexpr int kDeepest = 3;
  Words all;
  for (const std::string& command : dry_run(watch, "-w", folder)) {
    std::string changed, named;
    const bool is_make = depth < kDeepest && RE2::PartialMatch(command, descends, &changed, &named);
    if (!is_make || !fs::is_directory(folder / (changed + named))) {
      all.push_back(command);
      continue;
    }
    for (std::string& inner : building_commands(watch, folder / (changed + named), depth + 1))
      all.push_back(std::move(inner));
  }
  return all;
}

// Where nvcc links some, the others are only their helpers.
Words programs_of(const Words& commands, const fs::path& folder) {
  static const RE2 entering(R"(Entering directory ['`](.*)'$)"), leaving("Leaving directory"),
      output(R"((?:^|\s)-o\s+"?([^\s";]+))"), compiles(R"(\s-(c|dc|dlink|E|M|ptx|shared)(\s|$))");
  Words programs, by_nvcc;
  std::vector<fs::path> places = {folder};
  for (const std::string& command : commands) {
    std::string name;
    if (RE2::PartialMatch(command, entering, &name)) {
      places.emplace_back(name);
    } else if (RE2::PartialMatch(command, leaving)) {
      if (places.size() > 1) places.pop_back();
    } else if (!RE2::PartialMatch(command, compiles) && RE2::PartialMatch(command, output, &name)) {
      const fs::path path = (places.back() / name).lexically_normal().lexically_relative(folder);
      if (path.extension() == ".o" || std::ranges::count(programs, path.string()) > 0) continue;
      programs.push_back(path);
      if (command.find("nvcc") != command.npos) by_nvcc.push_back(path);
    }
  }
  return by_nvcc.empty() ? programs : by_nvcc;
}

} // namespace

Words commands_in(std::string text) {
  RE2::GlobalReplace(&text, R"([ \t]*\\\r?\n[ \t]*)", " ");
  Words commands;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    line.erase(0, line.find_first_not_of(" \t"));
    if (!line.empty() && !line.starts_with('#')) commands.push_back(line);
  }
  return commands;
}

MakePlan ask_make(const Watch& watch, Survey& survey, const fs::path& folder) {
  const support::TemporaryFolder temporary;
  const std::string root = fs::canonical(temporary.path()), copy = root + folder.string();
  const Case subject{.folder = folder};
  try {
    copy_files(survey.files_of({&subject, 1}), root, support::toolkit_path("cuda"));
  } catch (const std::runtime_error&) {
    return {};
  }
  const Words building = building_commands(watch, copy);
  MakePlan plan{programs_of(building, copy)};
  plan.links_as_c = std::ranges::any_of(building, [](const std::string& command) {
    return RE2::PartialMatch(command, R"(^g?cc\s.*-lcudart)");
  });
  for (const std::string& command : dry_run(watch, "run", copy))
    if (std::ranges::count(building, command) == 0) plan.runs.push_back(command);
  return plan;
}

} // namespace cuport::suite
