#include "cli/cc/project/project.h"

#include "cli/cc/build.h"
#include "cli/cc/command_line.h"
#include "cli/cc/crash_handler.h"
#include "cli/cc/explain.h"
#include "cli/cc/host_tools.h"
#include "cli/cc/inputs.h"
#include "cli/cc/project/sources.h"
#include "cli/cc/project/summary.h"
#include "cli/cc/system.h"
#include "support/forked_call.h"
#include "translator/linker.h"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <iostream>
#include <map>
#include <thread>

namespace cuport::driver {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDefaultFolder = "cuport-out";

// What a worker hands back.
struct Answer {
  std::size_t kernels = 0;
  std::vector<Problem> problems;
  std::string opencl;
  std::string stored;
  bool waits = false;
};

void fields(auto& io, support::Is<Problem> auto& p) {
  io.all(p.place, p.name, p.message, p.lost_kernels);
}
void fields(auto& io, support::Is<Answer> auto& a) {
  io.all(a.kernels, a.problems, a.opencl, a.stored, a.waits);
}

void report(const Translation& translation, const Request& request) {
  for (const Problem& problem : translation.problems) std::cerr << format_problem(problem, "error");
  if (request.explain && !translation.waits) std::cerr << explain_forms(translation.module);
}

// Empty if Clang has found errors.
std::optional<Answer> translate_source(const ProjectSource& source, const Request& common,
                                       const Toolkit& toolkit) {
  fs::current_path(source.folder);
  Request request = add_recorded_flags(common, source.flags);
  check_source(source.path);
  raise_standard_for_cccl(request, toolkit, source.path);
  const std::optional<Translation> result =
      translate(cuda_source(request, toolkit, source.path), translate_options(request, toolkit));
  if (!result) return std::nullopt;
  report(*result, request);
  return Answer{result->module.kernels.size(), result->problems, result->opencl, result->stored,
                result->waits};
}

// A copy of this process that translates one source. It writes only to files in memory.
class Worker {
public:
  Worker(const ProjectSource& source, const Request& common, const Toolkit& toolkit)
      : call_([&] { return work(source, common, toolkit); }) {}

  std::optional<Answer> finish(std::string& messages) {
    std::optional<Answer> answer = call_.result().value_or(std::nullopt);
    messages = messages_.read_from_start("a translation");
    return answer;
  }

private:
  std::optional<Answer> work(const ProjectSource& source, const Request& common,
                             const Toolkit& toolkit) {
    dup2(messages_.number(), STDERR_FILENO);
    set_current_source(source.path);
    try {
      return translate_source(source, common, toolkit);
    } catch (const std::exception& error) {
      std::cerr << source.path << ": error: " << error.what() << '\n';
      return std::nullopt;
    }
  }

  support::Descriptor messages_ = support::memory_file();
  support::ForkedCall<std::optional<Answer>> call_;
};

fs::path output_folder(const Request& request) {
  const std::string& named = request.output.empty() ? request.output_folder : request.output;
  std::error_code error;
  if (!fs::is_directory(named, error) && (named == "-" || named.ends_with(".cl")))
    throw UsageError("each source makes a file of its own, so -o must name a folder, not '" +
                     named + "'");
  return named.empty() ? kDefaultFolder : named;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw UsageError("cannot make '" + folder.string() + "': " + error.message());
}

class Project {
public:
  Project(const Request& request, const Toolkit& toolkit)
      : request_(with_absolute_paths(request)), toolkit_(toolkit),
        sources_(project_sources(request.inputs)), folder_(output_folder(request)) {}

  int run() {
    if (request_.dry_run) return list();
    make_folder(folder_);
    constexpr unsigned kMostWorkers = 8;
    const unsigned room = std::clamp(std::thread::hardware_concurrency(), 1U, kMostWorkers);
    std::deque<Worker> workers;
    for (std::size_t started = 0; outcomes_.size() < sources_.size(); workers.pop_front()) {
      while (started < sources_.size() && workers.size() < room)
        workers.emplace_back(sources_[started++], request_, toolkit_);
      collect(workers.front());
    }
    if (!waiting_.empty()) link();
    write_file("-", summarize(outcomes_));
    return std::ranges::all_of(outcomes_, &SourceOutcome::is_complete) ? kSuccess : kRefused;
  }

private:
  int list() const {
    for (const ProjectSource& source : sources_)
      std::cerr << "#$ " << display({"translate", source.path, "-o", folder_ / source.output})
                << '\n';
    return kSuccess;
  }

  void collect(Worker& worker) {
    const std::size_t index = outcomes_.size();
    const std::string near = fs::path(sources_[index].path).lexically_proximate(fs::current_path());
    SourceOutcome& outcome = outcomes_.emplace_back(
        SourceOutcome{.path = near.starts_with("../../") ? sources_[index].path : near});
    std::optional<Answer> answer = worker.finish(outcome.failure);
    std::cerr << outcome.failure;
    if (!answer) return;
    outcome.kernels = answer->kernels;
    outcome.problems = std::move(answer->problems);
    linker_.add(answer->stored);
    if (answer->waits)
      waiting_[link::module_symbol(answer->stored)].push_back(index);
    else
      write(index, answer->opencl);
  }

  // A project may hold several programs, so a second definition matters only to those who use it.
  void link() {
    for (const link::LinkedUnit& unit : linker_.link(translate_options(request_, toolkit_)).units) {
      report(unit.translation, request_);
      for (const std::size_t index : waiting_.at(unit.symbol)) {
        std::ranges::copy(unit.translation.problems, std::back_inserter(outcomes_[index].problems));
        write(index, unit.translation.opencl);
      }
    }
  }

  void write(std::size_t index, const std::string& opencl) {
    const fs::path path = folder_ / sources_[index].output;
    make_folder(path.parent_path());
    write_file(path, opencl);
    outcomes_[index].output = path;
  }

  const Request request_;
  const Toolkit& toolkit_;
  const std::vector<ProjectSource> sources_;
  const fs::path folder_;
  std::vector<SourceOutcome> outcomes_;
  link::Linker linker_;
  std::map<std::string, std::vector<std::size_t>> waiting_;
};

} // namespace

bool is_project(const Request& request) {
  if (request.goal != Goal::OpenCl || request.inputs.empty()) return false;
  std::error_code ignored;
  return request.inputs.size() > 1 || !compile_commands_at(request.inputs[0]).empty() ||
         !request.output_folder.empty() || request.output.ends_with('/') ||
         fs::is_directory(request.output, ignored);
}

int translate_project(const Request& request, const Toolkit& toolkit) {
  return Project(request, toolkit).run();
}

} // namespace cuport::driver
