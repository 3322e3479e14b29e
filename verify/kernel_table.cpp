#include "verify/kernel_table.h"

#include "module/library.h"
#include "module/serialize.h"

#include <algorithm>

namespace cuport::verify {
namespace {

std::vector<module::Module> read_modules(const std::vector<std::string>& images) {
  std::vector<module::Module> modules;
  modules.reserve(images.size());
  for (const std::string& image : images) modules.push_back(module::deserialize(image));
  return modules;
}

} // namespace

void KernelEntry::add(const recording::Launch& launch, replay::Result result) {
  constexpr unsigned kMostObstacles = 3; // Each may be a long wait for a driver that is stuck.
  is_given_up = !result.fault.empty() || !result.overruns.empty();
  if (!result.obstacle.empty()) {
    if (report.obstacle.empty()) report.obstacle = std::move(result.obstacle);
    is_given_up = report.checked == 0 || ++obstacles == kMostObstacles;
    return;
  }
  Replayed replayed{launch.ordinal, launch.configuration, launch.exposed, std::move(result)};
  if (replayed.result.is_wrong() && !launch.exposed.empty())
    held.push_back(std::move(replayed));
  else
    judge(std::move(replayed));
}

void KernelEntry::judge(Replayed launch) {
  replay::Result& result = launch.result;
  ++report.checked;
  report.add(result.verdict);
  report.has_compared |= result.printed != 0;
  if (!result.is_wrong()) return;
  ++report.differing;
  if (!report.mismatch || launch.ordinal < report.mismatch->launch)
    report.mismatch = {launch.ordinal, launch.configuration, std::move(result.fault),
                       std::move(result.overruns), std::move(result.verdict.differences)};
}

void KernelEntry::release_held(std::span<const std::uint64_t> host_written) {
  for (Replayed& launch : std::exchange(held, {})) {
    if (std::ranges::find_first_of(launch.exposed, host_written) == launch.exposed.end())
      judge(std::move(launch));
    else if (report.obstacle.empty())
      report.obstacle = recording::kHostWasWriting;
  }
}

KernelTable::KernelTable(const std::vector<std::string>& modules,
                         const module::EditedKernels* edits)
    : modules_(read_modules(modules)), matcher_(std::in_place, modules_) {
  if (edits != nullptr) apply(*edits);
}

void KernelTable::apply(const module::EditedKernels& edits) {
  std::vector<std::string> unused = edits.entries();
  for (const module::Module& module : modules_) {
    if (!module::library_of(module).empty()) continue;
    for (const module::Kernel& kernel : module.kernels) {
      module::Kernel edited = kernel;
      if (!edits.apply_to(edited)) continue;
      edited_[&kernel] = std::move(edited);
      std::erase(unused, kernel.entry);
    }
  }
  if (!unused.empty())
    throw module::EditError(edits.path() + ": the program has no kernel '" + unused[0] +
                            "'; keep the names that 'cuport translate' gives, with the same flags");
}

KernelReport KernelTable::report_of(const module::Kernel& kernel) const {
  KernelReport report{kernel.source_name, kernel.symbol, kernel.file, kernel.line};
  report.is_edited = edited_.contains(&kernel);
  report.is_untranslated = kernel.forms.empty();
  if (report.is_untranslated) report.obstacle = "it was not translated: " + kernel.error;
  return report;
}

names::Match KernelTable::find_kernel(const recording::Callee& callee) {
  if (callee.module.empty()) return matcher_->kernel(callee);
  if (!loaded_.contains(callee.module)) {
    // Entries point to kernels, which stay in place when their module is moved.
    static_assert(std::is_nothrow_move_constructible_v<module::Module>);
    modules_.push_back(module::deserialize(callee.module));
    loaded_[callee.module] = modules_.size() - 1;
    matcher_.emplace(modules_);
  }
  const std::size_t place = loaded_[callee.module];
  names::Match match = names::Matcher(modules().subspan(place, 1)).kernel(callee);
  match.module = place;
  return match;
}

KernelEntry& KernelTable::entry_of(const recording::CalleePointer& callee) {
  KernelEntry*& known = by_callee_[callee];
  if (known != nullptr) return *known;
  KernelEntry entry{{names::display_name(callee->symbol), callee->symbol}};
  if (callee->kind == recording::CalleeKind::Blas) {
    entry.report.is_routine = true;
    entry.subject.routine = libraries::find_routine(callee->symbol);
    if (entry.subject.routine == nullptr) entry.report.obstacle = "cuport's library lacks it";
  } else if (callee->kind == recording::CalleeKind::Kernel) {
    const names::Match match = find_kernel(*callee);
    entry.report.obstacle = match.problem;
    if (match) {
      const module::Kernel& kernel = modules_[match.module].kernels[match.index];
      const auto edited = edited_.find(&kernel);
      entry.subject = {match.module, &kernel, edited == edited_.end() ? nullptr : &edited->second};
      entry.report = report_of(kernel);
    }
  } else {
    entry.report.obstacle = "it is no kernel of the program's own";
  }
  entry.is_given_up = !entry.report.obstacle.empty();
  return *(known = &entries_.emplace_back(std::move(entry)));
}

void KernelTable::conclude(const recording::End& end) {
  for (const recording::Tally& tally : end.tallies) count(tally);
  for (KernelEntry& entry : entries_) entry.release_held(end.host_written);
}

void KernelTable::count(const recording::Tally& tally) {
  KernelReport& report = entry_of(tally.callee).report;
  report.launches = std::max(tally.seen, report.checked);
  report.sampled_out = tally.sampled_out;
  if (tally.filtered_out == tally.seen) report.obstacle.clear();
  if (tally.unrecordable != 0 &&
      (report.obstacle.empty() || tally.callee->kind == recording::CalleeKind::Other))
    report.obstacle =
        std::to_string(tally.unrecordable) + " could not be recorded: " + tally.reason;
}

std::vector<KernelReport> KernelTable::reports() const {
  std::vector<KernelReport> reports;
  std::set<std::tuple<std::string, std::string, std::uint32_t>> listed;
  for (const KernelEntry& entry : entries_) {
    KernelReport& report = reports.emplace_back(entry.report);
    report.launches = std::max(report.launches, report.checked);
    listed.emplace(report.symbol, report.file, report.line);
  }
  // Each source that uses a template has the same instance of it.
  for (const module::Module& module : modules_)
    for (const module::Kernel& kernel : module.kernels)
      if (module::library_of(module).empty() &&
          listed.emplace(kernel.symbol, kernel.file, kernel.line).second)
        reports.push_back(report_of(kernel));
  return reports;
}

} // namespace cuport::verify
