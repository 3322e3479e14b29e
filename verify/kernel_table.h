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
};

class KernelTable {
public:
  // Throws module::FormatError, and module::EditError if the edits do not fit.
  KernelTable(const std::vector<std::string>& modules, const module::EditedKernels* edits);

  std::span<const module::Module> modules() const { return modules_; }
  const names::Matcher& matcher() const { return matcher_; }

  KernelEntry& entry_of(const recording::CalleePointer& callee);
  void count(const recording::Tally& tally);
  // In order of first launch, and then those that were never launched.
  std::vector<KernelReport> reports() const;

private:
  void apply(const module::EditedKernels& edits);
  KernelReport report_of(const module::Kernel& kernel) const;

  std::vector<module::Module> modules_;
  names::Matcher matcher_;
  std::map<const module::Kernel*, module::Kernel> edited_;
  std::deque<KernelEntry> entries_;
  std::map<recording::CalleePointer, KernelEntry*> by_callee_;
};

} // namespace cuport::verify
