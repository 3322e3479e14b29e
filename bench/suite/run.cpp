#include "bench/suite/run.h"

#include "bench/machine/host.h"
#include "bench/results/json.h"
#include "bench/results/text.h"
#include "bench/suite/resume.h"
#include "bench/suite/turn.h"
#include "support/progress.h"
#include "support/temporary_folder.h"

#include <algorithm>
#include <iostream>
#include <thread>

namespace cuport::suite {
namespace {

namespace fs = std::filesystem;

// The cases that one build serves, on their way.
struct Unit {
  std::span<const Case> cases;
  std::string folder;
  Build build;
  std::vector<Verdict> verdicts;
};

int default_jobs(const std::optional<bench::Rank>& rank) {
  const int share =
      static_cast<int>(std::thread::hardware_concurrency()) / (rank ? rank->local_size : 1);
  constexpr double kBytesForEach = 1 << 30;
  const auto room = static_cast<int>(bench::usable_memory_bytes() / kBytesForEach);
  return std::max(std::min({bench::usable_processors(), share, room}), 1);
}

std::string checkpoint_name(const Settings& settings, const bench::Results& results) {
  const bench::Device& device = results.sides[kPorted].device;
  return bench::joined({fs::weakly_canonical(settings.file), results.host, device.name,
                        device.platform, device.pci, std::to_string(results.rank),
                        bench::words(results.method), bench::joined(settings.only), "without",
                        bench::joined(settings.skip)});
}

class SuiteRun {
public:
  SuiteRun(const Watch& watch, const Settings& settings, const Machine& machine,
           std::span<const Case> cases, const std::function<void(const bench::Results&)>& on_case,
           const bench::Results& start)
      : watch_(watch), settings_(settings), machine_(machine), cases_(cases), on_case_(on_case),
        start_(start), jobs_(settings.jobs > 0 ? settings.jobs : default_jobs(settings.rank)),
        folder_(make_folder()), checkpoint_(checkpoint_name(settings, start)),
        survey_(own_files(), program_folders()), parts_(cases.size()), hashes_(cases.size()),
        progress_(!settings.rank || settings.rank->rank == 0) {}

  bench::Results run() {
    bool is_interrupted = false;
    try {
      std::vector<Unit> units = plan();
      const std::size_t batch = 8 * static_cast<std::size_t>(jobs_);
      for (std::size_t first = 0; first < units.size(); first += batch)
        run_batch(std::span(units).subspan(first, std::min(batch, units.size() - first)));
    } catch (const bench::Interrupted&) {
      is_interrupted = true;
    }
    progress_.clear();
    bench::Results results = joined_results(start_, parts_);
    results.interrupted = is_interrupted;
    if (!is_interrupted) checkpoint_.remove();
    if (is_interrupted && has_news_ && !checkpoint_.save(results) && settings_.json.empty())
      std::cerr << "cuport: warning: nothing is kept, since the cache cannot be written; give "
                   "--json, or set XDG_CACHE_HOME\n";
    return results;
  }

private:
  std::string make_folder() {
    if (settings_.keep.empty()) return fs::canonical(temporary_.emplace().path());
    fs::path folder = settings_.keep;
    if (settings_.rank) folder /= "rank" + std::to_string(settings_.rank->rank);
    fs::create_directories(folder);
    if (!fs::is_empty(folder))
      throw std::runtime_error("'" + folder.string() + "' is not empty; give --keep a new folder");
    return fs::canonical(folder);
  }

  // They change as it runs, and may lie in a program's folder.
  std::set<std::string> own_files() const {
    std::set<std::string> files = {folder_};
    for (const std::string& name : {settings_.file, settings_.json, settings_.keep,
                                    fs::path(checkpoint_.path()).parent_path().string(),
                                    std::string("/proc/self/fd/1"), std::string("/proc/self/fd/2")})
      if (std::error_code error; !name.empty()) files.insert(fs::canonical(name, error));
    return files;
  }

  std::set<std::string> program_folders() const {
    std::set<std::string> folders;
    for (const Case& each : cases_) folders.insert(each.folder);
    return folders;
  }

  std::size_t index_of(const Case& subject) const { return &subject - cases_.data(); }

  // Takes over what it can, and returns what is left to do.
  std::vector<Unit> plan() {
    if (!settings_.is_fresh) {
      const bool is_own = settings_.rank && !settings_.json.empty();
      const std::string json =
          is_own ? bench::path_for_rank(settings_.json, *settings_.rank) : settings_.json;
      checkpoint_.learn(json, settings_.resumes_whole);
      checkpoint_.learn(checkpoint_.path(), false);
    }
    survey_.on_read = [this](const std::string& file) { tick("reading " + file); };
    std::vector<Unit> units;
    for (const std::span<const Case> group : units_of(cases_)) {
      if (take_stock(group))
        units.push_back({group, folder_ + "/" + folder_name(group[0]), {}, {}});
    }
    progress_.clear();
    if (taken_over_ > 0)
      std::cerr << "cuport: " << taken_over_ << " of " << cases_.size()
                << " results come from an earlier run; --fresh measures them again\n";
    return units;
  }

  std::string folder_name(const Case& subject) const {
    std::string name = subject.name.substr(0, 60);
    std::ranges::replace_if(name, [](unsigned char each) { return !std::isalnum(each); }, '-');
    return std::to_string(index_of(subject) + 1) + "-" + name;
  }

  // Returns whether any of them is left to do.
  bool take_stock(std::span<const Case> group) {
    Fault fault = group[0].skip.empty() ? Fault() : Fault{kSkipped + group[0].skip};
    FileSet files;
    try {
      if (!fault) files = survey_.files_of(group);
    } catch (const std::runtime_error& error) {
      fault = {"cannot be copied", error.what(), true};
    }
    bool has_work = false;
    for (const Case& subject : group) {
      auto& [source_hash, key] = hashes_[index_of(subject)];
      source_hash = source_hash_of(subject, files);
      key = key_of(subject, files, settings_, machine_);
      if (fault) {
        finish(subject, untimed_results(machine_, {subject, "", Build(), Verdict()}, fault));
      } else if (std::optional<bench::Results> known = checkpoint_.take(key)) {
        finish(subject, std::move(*known));
        ++taken_over_;
      } else {
        has_work = true;
      }
    }
    return has_work;
  }

  void finish(const Case& subject, bench::Results part) {
    bench::Program& program = part.programs.at(0);
    const auto& [source_hash, key] = hashes_[index_of(subject)];
    program.source_hash = source_hash;
    if (program.key != kPassingKey) program.key = key;
    part.sides = machine_.sides;
    progress_.clear();
    on_case_(part);
    part.sides.clear();
    parts_[index_of(subject)] = std::move(part);
    ++finished_;
  }

  bool is_done(const Case& subject) const { return parts_[index_of(subject)].has_value(); }

  void tick(const std::string& doing) {
    const double seconds = bench::seconds_now() - started_at_;
    if (watch_.is_interrupted() || (settings_.stop_after && seconds >= *settings_.stop_after))
      throw bench::Interrupted();
    progress_.show("cuport suite: " + std::to_string(finished_) + " of " +
                   std::to_string(cases_.size()) + " done in " + bench::fixed(seconds, 0) + " s; " +
                   doing);
  }

  void run_stage(const std::string& verb, const std::vector<Job>& jobs, int width, bool is_alone) {
    if (jobs.empty()) return;
    const Turn turn(is_alone, [&] {
      tick("waiting for another rank or suite on this host");
      watch_.sleep(0.05);
    });
    run_jobs(watch_, jobs, width, [&](const Words& titles, std::size_t ended) {
      tick(verb + " " + std::to_string(ended + 1) + " of " + std::to_string(jobs.size()) + ": " +
           bench::joined(titles));
    });
  }

  // In a job.
  static void enter(const Unit& unit) {
    fs::create_directories(unit.folder + "/tmp");
    setenv("TMPDIR", (unit.folder + "/tmp").c_str(), 1);
    for (const auto& [name, value] : unit.cases[0].recipe.environment)
      setenv(name.c_str(), value.c_str(), 1);
  }

  bool verifies(const Unit& unit) const {
    return settings_.checks && !settings_.only_builds && unit.cases[0].recipe.verifies;
  }

  Job build_job(Unit& unit) {
    const bool has_nvcc = settings_.only_builds ? !machine_.nvcc.empty() : machine_.runs_cuda();
    const BuildRequest request{unit.cases, unit.folder, has_nvcc && unit.cases[0].recipe.uses_cuda,
                               verifies(unit)};
    return {unit.cases[0].name,
            [this, &unit, request] {
              enter(unit);
              return support::encode(
                  build_program(watch_, machine_, survey_.files_of(unit.cases), request));
            },
            [&unit](const std::string& answer) { unit.build = support::decode<Build>(answer); },
            [&unit](const std::string& accident) {
              unit.build.sides[kPorted] = {true, {"its build cannot start", accident, true}};
            }};
  }

  // A unit's cases share a folder, so they take turns.
  Job verify_job(Unit& unit) {
    return {unit.cases[0].name,
            [this, &unit] {
              enter(unit);
              std::vector<Verdict> verdicts(unit.cases.size());
              for (std::size_t index = 0; index < verdicts.size(); ++index)
                if (!is_done(unit.cases[index]))
                  verdicts[index] = verify_case(watch_, unit.cases[index], unit.folder, unit.build,
                                                unit.build.executables[index]);
              return support::encode(verdicts);
            },
            [&unit](const std::string& answer) {
              unit.verdicts = support::decode<std::vector<Verdict>>(answer);
            },
            [&unit](const std::string& accident) {
              std::ranges::fill(unit.verdicts,
                                unchecked({"unchecked: verifying cannot run", accident, true}));
            }};
  }

  Job time_job(const Unit& unit, const Prepared& prepared) {
    return {prepared.subject.title(),
            [this, &unit, prepared] {
              enter(unit);
              return bench::to_json(time_case(watch_, machine_, settings_.method, prepared));
            },
            [this, prepared](const std::string& answer) {
              finish_anew(prepared.subject, bench::parse_results(answer));
            },
            [this, prepared](const std::string& accident) {
              finish_anew(prepared.subject,
                          untimed_results(machine_, prepared, {"cannot be run", accident, true}));
            }};
  }

  // No program runs now, so saving disturbs none.
  void finish_anew(const Case& subject, bench::Results part) {
    finish(subject, std::move(part));
    has_news_ = true;
    if (checkpoint_.is_due()) checkpoint_.save(joined_results(start_, parts_));
  }

  std::vector<Job> time_jobs(std::span<Unit> units) {
    std::vector<Job> jobs;
    for (const Unit& unit : units) {
      for (std::size_t index = 0; index < unit.cases.size(); ++index) {
        const Prepared prepared{unit.cases[index], unit.folder, unit.build, unit.verdicts[index]};
        if (is_done(prepared.subject)) continue;
        const bool differs = prepared.verdict.verification == bench::Verification::Differs;
        const Fault why{differs ? kOtherDiffers : kOnlyBuilt};
        if (differs || settings_.only_builds ||
            std::ranges::none_of(unit.build.sides, &SideBuild::is_built))
          finish_anew(prepared.subject, untimed_results(machine_, prepared, why));
        else
          jobs.push_back(time_job(unit, prepared));
      }
    }
    return jobs;
  }

  void run_batch(std::span<Unit> units) {
    std::vector<Job> builds, checks;
    for (Unit& unit : units) builds.push_back(build_job(unit));
    run_stage("building", builds, jobs_, false);
    for (Unit& unit : units) {
      unit.verdicts.assign(
          unit.cases.size(),
          unchecked({settings_.checks ? "unchecked: verify = false" : "unchecked: --no-check"}));
      if (verifies(unit) && unit.build.sides[kPorted].is_built())
        checks.push_back(verify_job(unit));
    }
    run_stage("verifying", checks, settings_.verify_jobs, false);
    run_stage("timing", time_jobs(units), 1, !settings_.times_together);
    for (Unit& unit : units) {
      if (std::error_code ignored; temporary_) fs::remove_all(unit.folder, ignored);
      unit = {};
    }
  }

  const Watch& watch_;
  const Settings& settings_;
  const Machine& machine_;
  const std::span<const Case> cases_;
  const std::function<void(const bench::Results&)>& on_case_;
  const bench::Results& start_;
  const int jobs_;
  std::optional<support::TemporaryFolder> temporary_;
  const std::string folder_;
  Checkpoint checkpoint_;
  Survey survey_;
  std::vector<std::optional<bench::Results>> parts_;        // For each case,
  std::vector<std::pair<std::string, std::string>> hashes_; // and its source's hash and its key.
  support::Progress progress_;
  const double started_at_ = bench::seconds_now();
  std::size_t finished_ = 0, taken_over_ = 0;
  bool has_news_ = false;
};

} // namespace

void run_suite(const Watch& watch, const Settings& settings, const Machine& machine,
               std::span<const Case> cases,
               const std::function<void(const bench::Results&)>& on_case, bench::Results& results) {
  results = SuiteRun(watch, settings, machine, cases, on_case, results).run();
}

} // namespace cuport::suite
