// Runs recorded launches through the shim, each from its recorded state, and has them judged.
//
// The kernels run in a worker process. One that crashes or hangs costs that launch and the worker,
// and the next launch gets a new one.
#pragma once

#include "verify/compare/runner.h"
#include "verify/compare/verdict.h"
#include "verify/replay/plan.h"

#include <set>

namespace cuport::replay {

class Worker;

// Stores just outside an allocation.
struct Overrun {
  std::string parameter;
  std::string element; // The nearest one: "out[1024]".
  std::int64_t index = 0;
  std::uint64_t bytes = 0;
};

struct Result {
  std::string obstacle; // Why the launch could not be checked.
  std::string fault;    // It crashed, hung, trapped, or printed something else.
  std::vector<Overrun> overruns;
  compare::Verdict verdict;
  std::uint64_t printed = 0; // The messages that were compared.
  // It has stored the number that stands for a function, or has failed where it could call by one.
  bool may_exchange_functions = false;

  bool is_wrong() const {
    return !fault.empty() || !overruns.empty() || !verdict.differences.empty();
  }
};

struct Limits {
  compare::Tolerance tolerance;
  std::optional<double> seconds; // For one launch. The default grows with its size.
};

class Replayer {
public:
  explicit Replayer(const Limits& limits);
  ~Replayer();

  // Throws std::runtime_error if there is no device.
  const std::string& device();

  // `seconds_taken` is how long the original took over it, where that is known.
  Result check(const recording::Launch& launch, const Subject& subject,
               std::span<const module::Module> modules, const names::Matcher& matcher,
               double seconds_taken);

private:
  class Session;
  struct Job;
  struct Attempt;
  using BuildKey = std::pair<const module::Kernel*, compare::Build>;

  Attempt attempt(const Job& job, compare::Owners owners, std::uint64_t judged_below);
  Worker& worker();
  void dismiss_worker();

  Limits limits_;
  std::unique_ptr<Worker> worker_;
  std::map<BuildKey, std::uint32_t> units_; // In this worker.
  std::set<BuildKey> useless_;              // Trials that change nothing, or that have failed.
  std::map<recording::CalleePointer, std::pair<recording::Hash, compare::Verdict>> last_verdicts_;
  std::set<recording::CalleePointer> wrong_; // However their pointers were read.
};

} // namespace cuport::replay
