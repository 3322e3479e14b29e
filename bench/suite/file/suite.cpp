#include "bench/suite/file/suite.h"

#include "bench/suite/file/entry.h"
#include "bench/suite/file/formula.h"
#include "bench/suite/file/patterns.h"
#include "bench/suite/file/placeholders.h"
#include "support/descriptor.h"

#include <algorithm>
#include <cmath>

namespace cuport::suite {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostCases = 20000, kMostFileBytes = 16 << 20;

Words shared_keys() {
  return {"folder",      "build",         "sources",        "flags",      "needs", "arch",
          "environment", "run",           "executable",     "axes",       "time",  "time_unit",
          "expect",      "reject",        "status",         "operations", "bytes", "arithmetic",
          "timeout",     "build_timeout", "verify_timeout", "verify",     "rtol",  "atol",
          "cuda",        "skip"};
}

std::vector<Pairs> points_of(const Entry& entry, const Axes& chosen, std::size_t room) {
  std::vector<Pairs> points(1);
  for (auto& [name, values] : entry.axes()) {
    for (const auto& [axis, others] : chosen)
      if (axis == name) values = others;
    std::vector<Pairs> longer;
    for (const Pairs& point : points) {
      for (const std::string& value : values) longer.emplace_back(point).emplace_back(name, value);
      if (longer.size() > room) break;
    }
    points = std::move(longer);
  }
  if (points.size() > room)
    entry.fail("axes", "a suite has at most " + std::to_string(kMostCases) +
                           " cases; shorten the axes, or split the file");
  return points;
}

// Reads a program's entry at one point of its axes.
class CaseReader {
public:
  CaseReader(const Entry& entry, const std::string& name, const Pairs& point)
      : entry_(entry), values_(point), case_{.name = name, .problem = point} {
    values_.emplace_back("name", name);
  }

  Case read(const fs::path& base) {
    case_.skip = entry_.text("skip");
    read_folder(base);
    read_recipe();
    read_environment();
    read_run();
    read_clocks();
    read_work();
    return std::move(case_);
  }

private:
  std::string filled(const std::string& key, const std::string& text, auto fill) const {
    return entry_.at(key, [&] { return fill(text, values_); });
  }
  Words filled_list(const std::string& key, auto fill) const {
    Words all = entry_.list(key, key != "sources");
    for (std::string& each : all) each = filled(key, each, fill);
    return all;
  }

  double seconds(const std::string& key, double otherwise) const {
    const double value = entry_.number(key).value_or(otherwise);
    if (value == 0) entry_.fail(key, "'" + key + "' is a number of seconds; make it more than 0");
    return value;
  }

  void require_files(const std::string& key, const Words& names) const {
    std::error_code error;
    for (const std::string& name : names)
      if (case_.skip.empty() && !fs::exists(case_.folder / name, error))
        entry_.fail(key, "there is no '" + name + "' in '" + case_.folder.string() + "'; '" + key +
                             "' start from the program's folder");
  }

  void read_folder(const fs::path& base) {
    const fs::path named = base / filled("folder", entry_.text("folder", "."), fill_text);
    std::error_code error;
    case_.folder = fs::canonical(named, error);
    if (case_.skip.empty() && !fs::is_directory(case_.folder, error))
      entry_.fail("folder", "there is no folder '" + named.lexically_normal().string() +
                                "'; name it from the folder that holds this file");
  }

  // A program's own choice between the two goes before that of the defaults.
  bool has_sources() const {
    const toml::table& own = entry_.own();
    const auto has = [&](const char* key) {
      return own.contains("build") || own.contains("sources") ? own.contains(key)
                                                              : entry_.find(key) != nullptr;
    };
    if (has("build") && has("sources"))
      entry_.fail("sources", "'build' and 'sources' are two ways to build; keep one");
    if (!has("build") && !has("sources") && case_.skip.empty())
      entry_.fail("build", "nothing says how to build '" + case_.name +
                               R"('; add build = "make NVCC={nvcc}" or sources = ["main.cu"])");
    return has("sources");
  }

  std::string output_name() const { return "./" + fs::path(case_.name).filename().string(); }

  void read_recipe() {
    Recipe& recipe = case_.recipe;
    if (has_sources()) {
      recipe.sources = filled_list("sources", fill_text);
      if (recipe.sources.empty()) entry_.fail("sources", "'sources' is empty; name a .cu file");
      require_files("sources", recipe.sources);
      if (std::error_code error; fs::is_directory(case_.folder / output_name(), error))
        entry_.fail("name", "the program would be built as '" + output_name() +
                                "', which is a folder; set 'folder' to that, or change 'name'");
      recipe.command = fill_word("{nvcc}", {}) + " -o " + shell_word(output_name());
      for (const std::string& source : recipe.sources)
        recipe.command += " " + shell_word(source.starts_with('-') ? "./" + source : source);
    } else {
      recipe.command = filled("build", entry_.text("build"), fill_command);
    }
    recipe.flags = filled_list("flags", fill_word);
    recipe.needs = filled_list("needs", fill_text);
    require_files("needs", recipe.needs);
    recipe.arch = filled("arch", entry_.text("arch", "native"), fill_text);
    if (!is_arch(recipe.arch))
      entry_.fail("arch", R"('arch' is "native", "keep", or one of nvcc's such as "sm_90")");
    recipe.uses_cuda = entry_.flag("cuda", true);
    recipe.verifies = entry_.flag("verify", true);
    recipe.seconds = seconds("build_timeout", 900);
  }

  void read_environment() {
    case_.recipe.environment = entry_.table("environment");
    for (auto& [name, value] : case_.recipe.environment) {
      if (!is_name(name))
        entry_.fail("environment", "'" + name + "' is no variable; use letters, digits and _");
      if (name == "CUPORT_DEVICE" || name == "CUDA_VISIBLE_DEVICES")
        entry_.fail("environment", "a suite runs on one device; choose it with --device");
      value = filled("environment", value, fill_text);
    }
  }

  std::string pattern(const std::string& key) const {
    const std::string text = entry_.text(key);
    entry_.at(key, [&] { check_pattern(text); });
    return text;
  }

  void read_run() {
    case_.run = filled("run", entry_.text("run"), fill_command);
    if (case_.run.empty() && !case_.recipe.sources.empty()) case_.run = shell_word(output_name());
    if (case_.run.empty() && case_.skip.empty())
      entry_.fail("run", "nothing says how to run '" + case_.name + R"('; add run = "./program")");
    case_.executable = filled("executable", entry_.text("executable"), fill_text);
    const double status = entry_.number("status").value_or(0);
    if (status > 255 || status != std::floor(status))
      entry_.fail("status", "'status' is an exit status; write a whole number from 0 to 255");
    case_.status = static_cast<int>(status);
    case_.expect = pattern("expect");
    case_.reject = pattern("reject");
    case_.rtol = entry_.number("rtol");
    case_.atol = entry_.number("atol").value_or(0);
    case_.seconds = seconds("timeout", 300);
    if (entry_.find("verify_timeout")) case_.verify_seconds = seconds("verify_timeout", 0);
  }

  void read_clocks() {
    const toml::node* const node = entry_.find("time");
    if (node && node->is_table())
      case_.clocks = pairs_in(*node, "time");
    else if (const std::string text = entry_.text("time"); !text.empty())
      case_.clocks = {{bench::kOwnClock, text}};
    for (const auto& clock : case_.clocks)
      entry_.at("time", [&] { check_clock_pattern(clock.second); });
    case_.unit = entry_.text("time_unit");
    if (!case_.unit.empty() && seconds_in(case_.unit) == 0)
      entry_.fail("time_unit", R"('time_unit' is one of "s", "ms", "us" and "ns")");
  }

  double amount(const std::string& key) const {
    const toml::node* const node = entry_.find(key);
    if (!node || !node->is_string()) return entry_.number(key).value_or(0);
    const std::string formula = filled(key, entry_.text(key), fill_text);
    const double value = entry_.at(key, [&] { return evaluate(formula); });
    if (!std::isfinite(value) || value < 0)
      entry_.fail(key, "'" + formula + "' gives no count; make it finite, and 0 or more");
    return value;
  }

  void read_work() {
    bench::Work& work = case_.work;
    work.operations = amount("operations");
    work.bytes = amount("bytes");
    const std::string arithmetic = entry_.text("arithmetic", "float");
    if (arithmetic != "float" && arithmetic != "double" && arithmetic != "int")
      entry_.fail("arithmetic", R"('arithmetic' is one of "float", "double" and "int")");
    if (work.bytes > 0) work.unit = "GB/s";
    if (work.operations == 0) return;
    work.arithmetic = arithmetic;
    work.unit = arithmetic == "int" ? "GOPS" : "GFLOPS";
  }

  const Entry& entry_;
  Pairs values_;
  Case case_;
};

toml::table parse(const std::string& file) {
  if (fs::is_directory(file))
    throw BadSuite("'" + file + "' is a folder; draft a file for it with --init");
  std::string text(kMostFileBytes + 1, '\0');
  text.resize(support::open_to_read(file).read(std::as_writable_bytes(std::span(text)), file));
  if (text.size() > kMostFileBytes) throw BadSuite(file + ": a suite's file is at most 16 MiB");
  if (text.find('\0') != text.npos)
    throw BadSuite(file + ":1: this is not plain text; save UTF-16 as UTF-8");
  try {
    return toml::parse(text, file);
  } catch (const toml::parse_error& error) {
    const std::string what(error.description());
    const char* remedy = "write key = \"text\", and [[program]] before each program";
    if (what.find("escape") != what.npos) remedy = "put text with backslashes in 'single quotes'";
    if (what.find("utf-8") != what.npos) remedy = "save the file as UTF-8";
    if (what.find("redefine") != what.npos)
      remedy = "give a key once, and put [[program]] before each program";
    fail_at(error.source(), "this is not TOML (" + what + "); " + remedy);
  }
}

const toml::array& programs_in(const toml::table& root) {
  const Words keys = shared_keys();
  for (const auto& [key, value] : root)
    if (key == "name" || std::ranges::count(keys, key.str()) > 0)
      fail_at(key.source(), "'" + std::string(key.str()) +
                                "' belongs to nothing; put [[program]] or [defaults] above it");
  check_keys(root, {"program", "defaults"});
  if (const toml::node* defaults = root.get("defaults"); defaults && !defaults->is_table())
    fail_at(defaults->source(), "there is one table of defaults; write [defaults]");
  const toml::node* const programs = root.get("program");
  if (!programs) fail_at(root.source(), "there is no program; start each with [[program]]");
  if (!programs->is_array_of_tables())
    fail_at(programs->source(), "programs are a list; write [[program]], with two brackets");
  return *programs->as_array();
}

} // namespace

bool is_arch(const std::string& text) {
  return line_matching(R"(\A(native|keep|(sm|compute)_\d+[a-z]?)\z)", text).has_value();
}

std::vector<Case> read_suite(const std::string& file, const Axes& chosen) {
  const toml::table root = parse(file), none;
  const toml::array& programs = programs_in(root);
  const toml::table& defaults =
      root.contains("defaults") ? *root.get("defaults")->as_table() : none;
  Words keys = shared_keys();
  check_keys(defaults, keys);
  keys.insert(keys.begin(), "name");

  const fs::path base = fs::absolute(file).parent_path();
  std::vector<Case> cases;
  std::map<std::string, toml::source_index> lines;
  for (const toml::node& program : programs) {
    const Entry entry(*program.as_table(), defaults);
    check_keys(entry.own(), keys);
    const std::string name = entry.text("name");
    if (name.empty() || name.ends_with('/'))
      entry.fail("name", R"(the program has no name; add name = "...")");
    if (const auto [first, is_new] = lines.emplace(name, program.source().begin.line); !is_new)
      entry.fail("name", "the program of line " + std::to_string(first->second) + " is called '" +
                             name + "' too; rename one, or join them with 'axes'");
    for (const Pairs& point : points_of(entry, chosen, kMostCases - cases.size()))
      cases.push_back(CaseReader(entry, name, point).read(base));
  }
  for (const auto& axis : chosen)
    if (std::ranges::none_of(cases, [&](const Case& each) {
          return std::ranges::count(each.problem, axis.first, &Pairs::value_type::first) > 0;
        }))
      throw BadSuite("no program of '" + file + "' has the axis '" + axis.first +
                     "'; --list shows theirs");
  return cases;
}

} // namespace cuport::suite
