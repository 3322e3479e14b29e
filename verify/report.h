// What `cuport verify` has found, as data, for people and for programs.
#pragma once

#include "verify/replay/replayer.h"

namespace cuport::verify {

// From best to worst.
enum class Status : std::uint8_t {
  NotLaunched,
  Skipped,
  Match,
  OrderDependent,
  Unchecked,
  Differs
};

// The first launch of a kernel that went wrong.
struct Mismatch {
  std::uint64_t launch = 0; // Among the kernel's, from 1.
  recording::Configuration configuration;
  std::string fault;
  std::vector<replay::Overrun> overruns;
  std::vector<compare::Difference> differences;
};

// Of a kernel, or of a cuBLAS routine.
struct KernelReport {
  std::string name;
  std::string symbol; // The translation's, where there is one.
  std::string file;   // Empty for a routine, and for a kernel that was not matched.
  std::uint32_t line = 0;
  bool is_routine = false;
  bool is_edited = false;
  bool is_untranslated = false; // That is no obstacle unless it is launched.

  std::uint64_t launches = 0;
  std::uint64_t checked = 0;
  std::uint64_t differing = 0;   // Of those checked.
  std::uint64_t sampled_out = 0; // Of the rest.
  std::string obstacle;          // Why launches that were due could not be checked.

  compare::WorstError worst;
  std::uint64_t rounded = 0, undefined = 0;
  std::vector<std::string> rounding_evidence;
  bool has_compared = false, has_left_out = false; // Any of its output.
  std::vector<compare::Dependence> dependences;
  std::vector<compare::Race> races;
  std::optional<Mismatch> mismatch;

  void add(const compare::Verdict& verdict); // All but its differences.

  bool is_decided_by_race() const;
  // The obstacle, or why what was replayed shows nothing. Empty if there is no such thing.
  std::string doubt() const;
  Status status() const;
  std::string reason() const; // One line, for any status but a match.
};

struct Report {
  recording::Reference reference;
  std::string device; // Empty if nothing was to be replayed, or could be.
  std::vector<std::string> command;
  int exit_code = 0, signal = 0; // The original's.
  compare::Tolerance tolerance;
  std::string edits;     // The file, if there is one.
  std::string recording; // The file that was written.
  std::uint64_t recorded = 0;
  bool is_only_recorded = false;

  std::vector<KernelReport> kernels;
  std::vector<std::string> problems; // Any of these keeps the run from being a success.
  std::vector<std::string> notes;

  // 0 if something was checked and nothing differs, 1 for a difference, and otherwise 2.
  int exit_status() const;
};

std::string to_text(const Report& report);
std::string to_json(const Report& report);

} // namespace cuport::verify
