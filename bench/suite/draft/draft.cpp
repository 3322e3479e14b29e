#include "bench/suite/draft/draft.h"

#include "bench/results/text.h"
#include "bench/suite/draft/makefile.h"
#include "bench/suite/file/patterns.h"
#include "bench/suite/file/placeholders.h"
#include "support/progress.h"

#include <re2/re2.h>

#include <algorithm>

namespace cuport::suite {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr const char* kOpening =
    R"(# A draft for 'cuport suite'. Check each 'run': its input files must exist, and its sizes suit you.

[defaults]
timeout = 300                        # seconds for one run
# time = 'elapsed: ([0-9.]+) ms'     # a program's own clock
# expect = 'PASS'                    # what it must print
)";

struct Drafted {
  fs::path folder;
  std::string name, build;
  Words sources, flags;
  std::string run, doubt;
};

// Braces would be taken for an axis.
std::string toml_text(std::string text, bool has_axes = true) {
  if (has_axes) RE2::GlobalReplace(&text, R"((^|[^$])\{([A-Za-z_]\w*)\})", R"(\1{{\2}})");
  std::string out = "\"";
  for (const unsigned char letter : text) {
    char escape[8];
    std::snprintf(escape, sizeof escape, "\\u%04X", letter);
    if (letter == '"' || letter == '\\') out += '\\';
    out += letter < ' ' || letter == 127 ? escape : std::string(1, static_cast<char>(letter));
  }
  return out + '"';
}

std::string toml_list(Words words) {
  for (std::string& word : words) word = toml_text(word);
  return "[" + bench::joined(words) + "]";
}

std::string text_in(const fs::path& file) {
  try {
    return fs::is_regular_file(file) ? support::read_file(file) : "";
  } catch (const std::system_error&) {
    return "";
  }
}

bool has_any(const fs::path& folder, std::initializer_list<const char*> names) {
  std::error_code error;
  return std::ranges::any_of(names,
                             [&](const char* name) { return fs::exists(folder / name, error); });
}

// A folder with all that lies under it.
struct Tree {
  fs::path path;
  Paths code;
  std::vector<Tree> children;
  bool has_own_cuda = false, has_cuda = false;

  bool has_makefile() const { return has_any(path, {"GNUmakefile", "makefile", "Makefile"}); }
  bool has_project() const {
    return line_matching(R"((?i)^\s*project\s*\()", text_in(path / "CMakeLists.txt")).has_value();
  }
  bool builds() const { return has_cuda && (has_makefile() || has_project()); }
  std::string all_text() const {
    std::string text;
    for (const fs::path& file : code) text += text_in(file);
    for (const Tree& child : children) text += child.all_text();
    return text;
  }
};

Tree read_tree(const fs::path& path, std::set<fs::path>& seen) {
  Tree tree{path};
  std::error_code error;
  std::set<fs::path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error))
    entries.insert(entry);
  for (const fs::path& entry : entries) {
    if (entry.filename().string().starts_with('.') || entry.filename() == "CMakeFiles") continue;
    if (!fs::is_directory(entry, error)) {
      if (language_of(entry) <= Language::Header) tree.code.push_back(entry);
      tree.has_own_cuda |= entry.extension() == ".cu";
    } else if (const fs::path real = fs::canonical(entry, error); seen.insert(real).second) {
      tree.has_cuda |= tree.children.emplace_back(read_tree(entry, seen)).has_cuda;
    }
  }
  tree.has_cuda |= tree.has_own_cuda;
  return tree;
}

std::size_t builders_under(const Tree& tree) {
  std::size_t count = 0;
  for (const Tree& child : tree.children) count += child.builds() ? 1 : builders_under(child);
  return count;
}

std::string to_run(const fs::path& program) { return shell_word("./" + program.string()); }

Words library_flags(const std::string& text) {
  Words flags;
  for (const std::string name : {"cublas", "curand", "cufft", "cusparse", "cusolver"})
    if (line_matching("#\\s*include\\s*[<\"]" + name + "(_v2|Dn|Sp)?\\.h", text))
      flags.push_back("-l" + name);
  if (line_matching(R"(#\s*include\s*[<"]omp\.h)", text)) flags.emplace_back("-Xcompiler=-fopenmp");
  return flags;
}

class Drafter {
public:
  Drafter(const Watch& watch, fs::path top) : watch_(watch), top_(std::move(top)) {}

  std::vector<Drafted> run() {
    std::set<fs::path> seen;
    for (fs::path above = top_; seen.insert(above).second;) above = above.parent_path();
    visit(read_tree(top_, seen));
    name_all();
    return std::move(all_);
  }

private:
  // A build file above several others only calls them.
  void visit(const Tree& tree) {
    if (watch_.is_interrupted()) throw bench::Interrupted();
    if (!tree.has_cuda) return;
    progress_.show("cuport suite: reading " + tree.path.string());
    const std::size_t first = all_.size();
    if (!tree.builds() || (!tree.has_own_cuda && builders_under(tree) > 1)) {
      add_lone_sources(tree);
      for (const Tree& child : tree.children) visit(child);
      return;
    }
    if (tree.has_makefile())
      add_make(tree);
    else
      add_cmake(tree);
    for (std::size_t index = first; index < all_.size(); ++index)
      add_old_calls(tree.all_text(), all_[index]);
  }

  // nvcc 13 has dropped it.
  static void add_old_calls(const std::string& text, Drafted& program) {
    if (text.find("cudaThreadSynchronize") != text.npos)
      program.flags.emplace_back("-DcudaThreadSynchronize=cudaDeviceSynchronize");
  }

  // The first of the commands that starts one of the programs, with its output left to be seen.
  static std::string command_for(const Words& commands, const Words& programs) {
    for (std::string command : commands) {
      const fs::path first = command.substr(0, command.find_first_of(" \t"));
      const auto is_first = [&](const fs::path& each) {
        return each.filename() == first.filename();
      };
      if (programs.empty() ? !command.starts_with("./") : std::ranges::none_of(programs, is_first))
        continue;
      RE2::Replace(&command, R"(\s+>\s*[^\s&]+$)", "");
      return command.find('/') < command.find(' ') ? command : "./" + command;
    }
    return "";
  }

  void add_make(const Tree& tree) {
    MakePlan plan = ask_make(watch_, survey_, fs::canonical(tree.path));
    for (const char* script : {"run", "run.sh"})
      for (std::string& command : commands_in(text_in(tree.path / script)))
        plan.runs.push_back(std::move(command));
    Drafted program{tree.path, "", "make"};
    // The stubs of today's nvcc would need the C++ library, which such a link lacks.
    if (plan.links_as_c) program.flags = {"-Xcompiler=-fno-threadsafe-statics,-fno-exceptions"};
    program.run = command_for(plan.runs, plan.programs);
    if (program.run.empty()) program.run = command_for(plan.runs, {});
    if (program.run.empty() && plan.programs.empty()) {
      program.run = to_run(tree.path.filename());
      program.doubt = "make did not say what it builds, so this is a guess";
    } else if (program.run.empty()) {
      program.run = to_run(plan.programs.back());
    }
    if (plan.programs.size() > 1) program.doubt = "make builds " + bench::joined(plan.programs);
    all_.push_back(std::move(program));
  }

  void add_targets(const Tree& tree, const fs::path& project) {
    static const RE2 target(R"((?im)^\s*(?:cuda_)?add_executable\s*\(\s*"?([^\s")]+))"),
        own_name(R"((?im)^\s*project\s*\(\s*"?([^\s")]+))");
    const std::string text = text_in(tree.path / "CMakeLists.txt");
    re2::StringPiece rest(text);
    for (std::string name; RE2::FindAndConsume(&rest, target, &name);) {
      if (name == "${PROJECT_NAME}" || name == "${CMAKE_PROJECT_NAME}")
        RE2::PartialMatch(text_in(project / "CMakeLists.txt"), own_name, &name);
      if (name.find('$') != name.npos) continue;
      const fs::path place = ("build" / tree.path.lexically_relative(project) / name);
      all_.push_back({project,
                      name,
                      kConfigure + std::string(" --target ") + shell_word(name),
                      {},
                      {},
                      to_run(place.lexically_normal())});
    }
    for (const Tree& child : tree.children) add_targets(child, project);
  }

  void add_cmake(const Tree& tree) {
    const std::size_t first = all_.size();
    add_targets(tree, tree.path);
    if (all_.size() == first + 1) all_.back().name.clear();
    if (all_.size() == first)
      all_.push_back({tree.path,
                      "",
                      kConfigure,
                      {},
                      {},
                      to_run("build" / tree.path.filename()),
                      "CMake works out the program's name, so this is a guess"});
  }

  // A folder's one main takes all its sources, but for those that another includes.
  void add_lone_sources(const Tree& tree) {
    Words mains, others;
    std::string all;
    for (const fs::path& file : tree.code) {
      const std::string text = text_in(file);
      all += text;
      if (language_of(file) != Language::Unit) continue;
      const bool has_main = line_matching(R"(\b(int|void|auto)\s+main\s*\()", text).has_value();
      (has_main ? mains : others).push_back(file.filename());
    }
    std::erase_if(others, [&](const std::string& name) {
      return line_matching(R"(#\s*include\s*["<](\./)?)" + RE2::QuoteMeta(name), all).has_value();
    });
    for (const std::string& main : mains) {
      const bool is_alone = mains.size() == 1;
      if (is_alone ? !tree.has_own_cuda : !main.ends_with(".cu")) continue;
      const bool names_folder = is_alone && (tree.path != top_ || main.starts_with("main."));
      Drafted program{tree.path, names_folder ? "" : fs::path(main).stem(), "", {main}, {"-O2"}};
      program.sources.insert(program.sources.end(), others.begin(), others.end());
      const std::string text = is_alone ? all : text_in(tree.path / main);
      for (const std::string& flag : library_flags(text)) program.flags.push_back(flag);
      add_old_calls(text, program);
      all_.push_back(std::move(program));
    }
  }

  // The last part of the path where that is enough, and otherwise all of it.
  void name_all() {
    const auto short_name = [](const Drafted& each) {
      return each.name.empty() ? each.folder.filename().string() : each.name;
    };
    std::map<std::string, int> uses, taken;
    for (const Drafted& each : all_) ++uses[short_name(each)];
    for (Drafted& each : all_) {
      const fs::path folder = each.folder.lexically_relative(top_.parent_path());
      each.name = uses[short_name(each)] == 1 ? short_name(each)
                  : each.name.empty()         ? folder.string()
                                              : (folder / each.name).string();
      if (const int count = ++taken[each.name]; count > 1) each.name += "-" + std::to_string(count);
      if (each.run.empty()) each.run = to_run(fs::path(each.name).filename());
    }
  }

  static constexpr const char* kConfigure =
      "cmake -S . -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build";

  const Watch& watch_;
  const fs::path top_;
  Survey survey_{{}, {}};
  support::Progress progress_;
  std::vector<Drafted> all_;
};

std::string entry_text(const Drafted& program, const fs::path& base) {
  std::string text = "\n[[program]]\nname = " + toml_text(program.name, false) +
                     "\nfolder = " + toml_text(program.folder.lexically_proximate(base)) + "\n";
  text += program.sources.empty() ? "build = " + toml_text(program.build)
                                  : "sources = " + toml_list(program.sources);
  if (!program.flags.empty()) text += "\nflags = " + toml_list(program.flags);
  text += "\nrun = " + toml_text(program.run);
  return text + (program.doubt.empty() ? "" : "  # " + bench::plain(program.doubt)) + "\n";
}

} // namespace

Draft draft_suite(const Watch& watch, const fs::path& top, const fs::path& base) {
  if (std::error_code error; !fs::is_directory(top, error))
    throw std::runtime_error("there is no folder '" + top.string() + "'");
  const std::vector<Drafted> programs = Drafter(watch, fs::canonical(top)).run();
  if (programs.empty())
    throw std::runtime_error("there is no CUDA program under '" + top.string() +
                             "': no .cu file with a main, a Makefile or a CMake project");
  Draft draft{kOpening, programs.size()};
  for (const Drafted& program : programs) draft.text += entry_text(program, fs::canonical(base));
  return draft;
}

} // namespace cuport::suite
