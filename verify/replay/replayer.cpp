#include "verify/replay/replayer.h"

#include "module/encoding.h"
#include "verify/compare/judge.h"
#include "verify/recording/time_limit.h"
#include "verify/replay/builds.h"
#include "verify/replay/function_numbers.h"
#include "verify/replay/heap.h"
#include "verify/replay/neighbours.h"
#include "verify/replay/printed.h"
#include "verify/replay/relocation.h"
#include "verify/replay/worker_process.h"

#include <algorithm>

namespace cuport::replay {
namespace {

using compare::Build;
using compare::Trial;
using recording::Launch;

// Distances from the original's result, beyond any that words can add up to.
constexpr std::uint64_t kAlways = ~std::uint64_t{0}, kStrayed = kAlways - 1;

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr double kLeastPatience = 60; // With a driver that does not answer.
constexpr unsigned kMostHungTrials = 4;

bool has_atomics_or_clock(const module::Kernel& kernel) {
  const module::Form& form = kernel.forms.back();
  return std::ranges::any_of(kernel.memory.views,
                             [](const module::View& view) {
                               return std::ranges::any_of(view.uses, [](const module::Use& use) {
                                 return (use.facts & module::Use::kAtomic) != 0;
                               });
                             }) ||
         form.reads_clock;
}

// Of all that a verdict depends on. A benchmark repeats one launch, and need be judged only once.
recording::Hash fingerprint_of(const Launch& launch, const compare::State& got) {
  std::vector<std::uint64_t> words = {launch.blas.math_mode};
  const auto add = [&](const recording::Hash& hash) {
    words.insert(words.end(), {hash.low, hash.high});
  };
  const auto add_all = [&](const recording::Contents& contents) {
    for (const recording::ChunkPointer& chunk : contents.chunks) add(chunk->hash());
  };
  for (const auto& sizes : {launch.configuration.grid, launch.configuration.block})
    words.insert(words.end(), sizes.begin(), sizes.end());
  for (const recording::Bytes& argument : launch.arguments) add(recording::Hash::of(argument));
  for (const recording::Region& region : launch.regions) {
    add_all(region.before);
    add_all(region.after);
  }
  std::ranges::for_each(got, add_all);
  return recording::Hash::of(std::as_bytes(std::span(words)));
}

} // namespace

// One launch, run as often as the judge asks.
class Replayer::Session : public compare::Runner {
public:
  Session(Replayer& replayer, const Launch& launch, const Subject& subject,
          std::span<const module::Module> modules, const Plan& plan, double seconds)
      : replayer_(replayer), launch_(launch), subject_(subject), modules_(modules), plan_(plan),
        limit_(seconds) {}

  bool is_edited() const override { return subject_.edited != nullptr; }

  std::optional<compare::State> run(const Trial& trial) override {
    const BuildKey key(subject_.kernel, trial.build);
    if (replayer_.useless_.contains(key) || hung_trials_ == kMostHungTrials) return std::nullopt;
    try {
      if (std::optional<compare::State> state = execute(trial, nullptr)) return state;
    } catch (const LaunchFailed& failure) {
      dismiss_worker();
      if (!failure.is_crash) ++hung_trials_;
    }
    if (trial.build != Build::Translation) replayer_.useless_.insert(key);
    return std::nullopt;
  }

  // A worker that has run other kernels may have been harmed by one of them.
  compare::State run_subject(std::vector<Overrun>& overruns) {
    for (;;) {
      const bool is_fresh = replayer_.worker().launches() == 0;
      try {
        overruns.clear();
        const Clock::time_point start = Clock::now();
        compare::State state =
            execute({is_edited() ? Build::Subject : Build::Translation}, &overruns).value();
        // Other inputs may send a loop round for ever. A trial may need a build of its own.
        limit_ = std::min<Seconds>(limit_, Seconds(20) + 20 * (Clock::now() - start));
        subject_printed_ = std::move(printed_);
        return state;
      } catch (const LaunchFailed& failure) {
        dismiss_worker();
        if (is_fresh || !failure.is_crash) throw;
      }
    }
  }

  // For after run_subject().
  void judge_printed(Result& result) {
    if (subject_.kernel == nullptr || (subject_printed_.empty() && launch_.printed.empty())) return;
    const auto rounded_otherwise = [&] {
      std::vector<Messages> all;
      const auto add = [&](Build build) {
        if (run({build})) all.push_back(std::move(printed_));
      };
      for (const Build build :
           {Build::Translation, Build::Unfused, Build::Nudged, Build::NudgedUp, Build::NudgedDown})
        add(build);
      return all;
    };
    PrintedVerdict verdict = compare_printed(
        launch_, subject_printed_,
        {plan_.rule, [&] { return has_atomics_or_clock(*subject_.kernel); }, rounded_otherwise});
    result.fault = std::move(verdict.difference);
    result.obstacle = std::move(verdict.obstacle);
    result.printed = subject_printed_.size();
  }

private:
  void dismiss_worker() {
    replayer_.dismiss_worker();
    relocation_.reset();
  }

  std::optional<std::uint32_t> unit_of(Build build) {
    if (subject_.kernel == nullptr)
      return build == Build::Translation ? std::optional(0U) : std::nullopt;
    const BuildKey key(subject_.kernel, build);
    if (const auto known = replayer_.units_.find(key); known != replayer_.units_.end())
      return known->second;
    std::optional<std::string> module =
        module_for(modules_[subject_.module],
                   build == Build::Subject ? *subject_.edited : *subject_.kernel, build);
    if (!module) return std::nullopt;
    return replayer_.units_[key] =
               replayer_.worker().load({plan_.place.family, std::move(*module)});
  }

  void prepare(const Trial& trial, const compare::Layout& layout, bool may_hide,
               std::uint64_t offset, std::span<std::byte> bytes) const {
    if (trial.change) trial.change(layout, offset, bytes);
    if (relocation_ && Relocation::affects(layout, may_hide))
      relocation_->to_worker(layout, may_hide, offset, bytes);
  }

  void write_region(const Trial& trial, std::uint32_t block) {
    const compare::Layout& layout = plan_.layout->regions[block];
    const std::vector<recording::ChunkPointer>& chunks = launch_.regions[block].before.chunks;
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      if (!trial.change && !Relocation::affects(layout, plan_.loads_pointers)) {
        replayer_.worker().write(block, i, *chunks[i]);
        continue;
      }
      recording::Bytes bytes(chunks[i]->bytes().begin(), chunks[i]->bytes().end());
      prepare(trial, layout, plan_.loads_pointers, i * recording::kChunkSize, bytes);
      replayer_.worker().write(block, i, recording::Chunk(bytes));
    }
  }

  Run request_for(const Trial& trial, std::uint32_t unit) const {
    Run request{unit, std::string(subject_.routine != nullptr ? subject_.routine->symbol : ""),
                launch_.configuration, launch_.blas};
    for (std::size_t i = 0; i < launch_.arguments.size(); ++i) {
      const recording::Bytes& recorded = launch_.arguments[i];
      std::string& value = request.arguments.emplace_back(
          reinterpret_cast<const char*>(recorded.data()), recorded.size());
      prepare(trial, plan_.layout->arguments[i], true, 0, std::as_writable_bytes(std::span(value)));
    }
    // It comes after the parameters that the shim supplies, of which each form has its own number.
    if (trial.build == Build::Split) {
      std::string number;
      module::append_fixed(number, trial.split);
      for (const module::Form& form : subject_.kernel->forms)
        request.arguments.resize(std::max(request.arguments.size(), form.parameters.size() + 1),
                                 number);
    }
    return request;
  }

  Overrun overrun_of(std::size_t block, const GuardStores& strays) const {
    const compare::Place place = plan_.layout->regions[block].place_of(strays.nearest);
    return {place.parameter, place.element, place.index, strays.bytes};
  }

  std::optional<compare::State> execute(const Trial& trial, std::vector<Overrun>* overruns) {
    const std::optional<std::uint32_t> unit = unit_of(trial.build);
    if (!unit) return std::nullopt;
    Worker& worker = replayer_.worker();
    if (!relocation_) relocation_.emplace(launch_, plan_, worker.place(plan_.place));
    const Relocation& relocation = *relocation_;
    for (std::uint32_t block = 0; block < launch_.regions.size(); ++block)
      write_region(trial, block);
    printed_ = worker.run(request_for(trial, *unit), limit_);

    compare::State state;
    bool has_strayed = false;
    for (std::uint32_t block = 0; block < launch_.regions.size(); ++block) {
      const recording::Region& region = launch_.regions[block];
      auto [contents, strays] =
          worker.read(block, region, [&](std::uint64_t index, std::span<std::byte> bytes) {
            relocation.to_reference(plan_.layout->regions[block], region, index, bytes);
            return std::make_shared<const recording::Chunk>(bytes);
          });
      state.push_back(std::move(contents));
      has_strayed |= strays.bytes != 0;
      if (strays.bytes != 0 && overruns != nullptr) overruns->push_back(overrun_of(block, strays));
    }
    if (const auto heap = contended_heap(launch_, subject_, modules_))
      state[*heap] = launch_.regions[*heap].before;
    // What went past the guards may have hit anything.
    if (has_strayed) dismiss_worker();
    return state;
  }

  Replayer& replayer_;
  const Launch& launch_;
  const Subject& subject_;
  std::span<const module::Module> modules_;
  const Plan& plan_;
  Seconds limit_;
  unsigned hung_trials_ = 0;
  Messages printed_, subject_printed_;   // The first is of the latest run.
  std::optional<Relocation> relocation_; // Once the worker has the memory.
};

Replayer::Replayer(const Limits& limits) : limits_(limits) {}
Replayer::~Replayer() = default;

Worker& Replayer::worker() {
  if (!worker_)
    worker_ =
        std::make_unique<Worker>(Seconds(std::max(kLeastPatience, limits_.seconds.value_or(0))));
  return *worker_;
}

void Replayer::dismiss_worker() {
  worker_.reset();
  units_.clear();
}

const std::string& Replayer::device() { return worker().device(); }

struct Replayer::Job {
  const Launch& launch;
  const Subject& subject;
  std::span<const module::Module> modules;
  const names::Matcher& matcher;
  double seconds;
};

struct Replayer::Attempt {
  Result result;
  std::uint64_t distance = kStrayed; // From what the original left.
  bool is_final = true;              // Otherwise it ran, and was not judged.
};

// Judging a wrong run takes many trials, so it is left out at or beyond the given distance.
Replayer::Attempt Replayer::attempt(const Job& job, compare::Owners owners,
                                    std::uint64_t judged_below) {
  const Launch& launch = job.launch;
  const module::Kernel* kernel = job.subject.kernel;
  Attempt attempt;
  Result& result = attempt.result;
  try {
    Plan plan = plan_launch(launch, job.subject, job.modules, job.matcher, std::move(owners));
    plan.rule.asked = limits_.tolerance;
    Session session(*this, launch, job.subject, job.modules, plan, job.seconds);
    const compare::State got = session.run_subject(result.overruns);
    if (result.overruns.empty() && judged_below != kAlways)
      attempt.distance = distance_from_original(launch, got);
    attempt.is_final = attempt.distance < judged_below;
    if (!attempt.is_final) return attempt;
    const recording::Hash fingerprint = fingerprint_of(launch, got);
    const auto [last, is_first] = last_verdicts_.try_emplace(launch.callee);
    const compare::Criteria criteria{plan.rule, is_first,
                                     contended_heap(launch, job.subject, job.modules)};
    if (is_first || last->second.first != fingerprint)
      last->second = {fingerprint, compare::judge(launch, *plan.layout, got, criteria, session)};
    result.verdict = last->second.second;
    for (compare::Difference& difference : result.verdict.differences)
      for (const std::string& name : plan.unrecorded)
        difference.notes.push_back("the recording lacks variable '" + name +
                                   "', which the kernel uses");
    if (!result.is_wrong()) session.judge_printed(result);
    result.may_exchange_functions =
        kernel && result.is_wrong() && holds_any(got, kernel->forms.back().function_numbers);
  } catch (const LaunchMismatch& misfit) {
    result.obstacle = misfit.what();
  } catch (const LaunchFailed& failure) {
    (failure.is_fault ? result.fault : result.obstacle) = failure.what();
    result.may_exchange_functions =
        kernel && failure.is_fault && !kernel->forms.back().function_numbers.empty();
  }
  return attempt;
}

Result Replayer::check(const Launch& launch, const Subject& subject,
                       std::span<const module::Module> modules, const names::Matcher& matcher,
                       double seconds_taken) {
  if (subject.routine != nullptr)
    if (const std::optional<Launch> narrower = without_neighbours(launch, *subject.routine))
      return check(*narrower, subject, modules, matcher, seconds_taken);
  const Job job = {
      launch, subject, modules, matcher,
      limits_.seconds.value_or(recording::usual_time_limit(launch.configuration, launch.regions) +
                               20 * seconds_taken)};
  const std::vector<compare::Owners> readings = other_readings(launch);
  if (readings.empty() || wrong_.contains(launch.callee)) return attempt(job, {}, kAlways).result;

  const auto hung_at = Clock::now() + std::chrono::duration<double>(job.seconds);
  Attempt nearest = attempt(job, {}, kStrayed);
  if (!nearest.result.is_wrong() || (!nearest.result.fault.empty() && Clock::now() >= hung_at))
    return std::move(nearest.result);
  for (const compare::Owners& owners : readings) {
    Attempt other = attempt(job, owners, std::min(nearest.distance + 1, kStrayed));
    if (!other.is_final || !other.result.obstacle.empty()) continue;
    if (!other.result.is_wrong()) return std::move(other.result);
    if (other.distance < nearest.distance) nearest = std::move(other);
  }
  wrong_.insert(launch.callee);
  return nearest.is_final ? std::move(nearest.result) : attempt(job, {}, kAlways).result;
}

} // namespace cuport::replay
