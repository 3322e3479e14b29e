// Holds an entry for each kernel in a recording: what it stands for, and what has been found.
#pragma once

#include "module/edits.h"
#include "verify/report.h"

#include <deque>

namespace cuport::verify {

struct KernelEntry {
  KernelReport report;
  replay::Subject subject;
  bool is_given_up = false; // Its other launches would fail the same way, and slowly.
  unsigned obstacles = 0;

  void add(const recording::Launch& launch, replay::Result result);
  // Judges the launches that were held back, now that it is known what host threads have written.
  void release_held(std::span<const std::uint64_t> host_written);

  struct Replayed {
    std::uint64_t ordinal;
    recording::Configuration configuration;
    std::vector<std::uint64_t> exposed;
    replay::Result result;
  };
  void judge(Replayed launch);
  std::vector<Replayed> held; // They went wrong, but a host thread may be to blame.
};

class KernelTable {
public:
  // Throws module::FormatError, and module::EditError if the edits do not fit.
  KernelTable(const std::vector<std::string>& modules, const module::EditedKernels* edits);

  std::span<const module::Module> modules() const { return modules_; }
  const names::Matcher& matcher() const { return *matcher_; }

  KernelEntry& entry_of(const recording::CalleePointer& callee);
  void conclude(const recording::End& end);
  // In order of first launch, and then those that were never launched.
  std::vector<KernelReport> reports() const;

private:
  names::Match find_kernel(const recording::Callee& callee);
  void count(const recording::Tally& tally);
  void apply(const module::EditedKernels& edits);
  KernelReport report_of(const module::Kernel& kernel) const;

  std::vector<module::Module> modules_;
  std::optional<names::Matcher> matcher_;     // Made again when there is a new module.
  std::map<std::string, std::size_t> loaded_; // The places of those that callees have brought.
  std::map<const module::Kernel*, module::Kernel> edited_;
  std::deque<KernelEntry> entries_;
  std::map<recording::CalleePointer, KernelEntry*> by_callee_;
};

} // namespace cuport::verify
