#include "verify/report.h"

#include <algorithm>
#include <array>
#include <cstdio>

namespace cuport::verify {
namespace {

using std::to_string;

std::string counted(std::uint64_t count, const std::string& one, const std::string& many = "") {
  return to_string(count) + ' ' + (count == 1 ? one : many.empty() ? one + 's' : many);
}

std::string brief(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.2g", value);
  return text.data();
}

std::string shape_of(const std::array<std::uint32_t, 3>& sizes) {
  std::string text = to_string(sizes[0]);
  if (sizes[1] != 1 || sizes[2] != 1) text += 'x' + to_string(sizes[1]);
  return sizes[2] == 1 ? text : text + 'x' + to_string(sizes[2]);
}

std::string describe(const compare::Example& example) {
  return example.element + " is " + example.got + ", and should be " + example.expected;
}

std::string describe(const replay::Overrun& overrun) {
  return "'" + overrun.parameter + "': " + counted(overrun.bytes, "byte") +
         " written outside the allocation, at " + overrun.element;
}

// Names come from files, and must not steer the terminal.
class Page {
public:
  void add(unsigned indent, std::string_view lines) {
    text_.append(indent, ' ');
    for (const char letter : lines) {
      const bool is_control = static_cast<unsigned char>(letter) < ' ' || letter == 0x7F;
      text_ += !is_control || letter == '\n' ? letter : letter == '\t' ? ' ' : '?';
      if (letter == '\n') text_.append(indent + 2, ' ');
    }
    text_ += '\n';
  }
  const std::string& text() const { return text_; }

private:
  std::string text_;
};

void add_difference(Page& page, const compare::Difference& difference) {
  std::string line = "'" + difference.parameter + "': " + to_string(difference.count) + " of " +
                     counted(difference.written, "value") + " written " +
                     (difference.count == 1 ? "differs" : "differ");
  const auto among = [&](std::uint64_t count, const char* how) {
    if (count != 0) line += "; " + to_string(count) + how;
  };
  among(difference.not_finite, " by a NaN or an infinity");
  among(difference.unwritten, " left unwritten");
  among(difference.unwanted, " that the original leaves alone");
  page.add(6, line);
  page.add(8, "first: " + describe(difference.first) + " (" + difference.first.type + ")");
  if (difference.worst.byte_offset != difference.first.byte_offset)
    page.add(8, "worst: " + describe(difference.worst));
  for (const std::string& note : difference.notes) page.add(8, "note: " + note);
}

void add_mismatch(Page& page, const KernelReport& kernel, const Mismatch& mismatch) {
  constexpr std::size_t kMostShown = 8;
  std::string line = (kernel.is_routine ? "call " : "launch ") + to_string(mismatch.launch);
  if (!kernel.is_routine)
    line += " (grid " + shape_of(mismatch.configuration.grid) + ", block " +
            shape_of(mismatch.configuration.block) + ")";
  if (kernel.differing > 1)
    line += ", the first of " + to_string(kernel.differing) + " that differ";
  page.add(4, line + ':');
  if (!mismatch.fault.empty()) page.add(6, mismatch.fault);
  for (std::size_t i = 0; i < std::min(kMostShown, mismatch.overruns.size()); ++i)
    page.add(6, describe(mismatch.overruns[i]));
  for (std::size_t i = 0; i < std::min(kMostShown, mismatch.differences.size()); ++i)
    add_difference(page, mismatch.differences[i]);
  if (std::max(mismatch.differences.size(), mismatch.overruns.size()) > kMostShown)
    page.add(6, "and more, which --json lists");
}

void add_dependence(Page& page, const compare::Dependence& dependence) {
  std::string line = "'" + dependence.field + "' is order-dependent";
  if (dependence.not_compared != 0)
    line += "; " + counted(dependence.not_compared, "value") + " could not be compared";
  else if (dependence.is_permutation)
    line += "; it holds the same values in another order";
  else if (dependence.is_contested)
    line += "; each contested place holds a value that some thread stores";
  else
    line += "; this time it came out the same";
  page.add(4, line);
  for (const std::string& evidence : dependence.evidence) page.add(6, "evidence: " + evidence);
}

std::string describe(const compare::Race& race) {
  using recording::RaceKind;
  constexpr std::array kOthers = {"another lane of the warp", "another thread of the block",
                                  "another thread"};
  const std::string array = race.array.empty() ? "shared memory"
                            : race.is_shared   ? "'" + race.array + "' in shared memory"
                                               : "'" + race.array + "'";
  const char* verb = race.kind == RaceKind::Stores         ? " stores another value"
                     : race.kind == RaceKind::StoreAndLoad ? " loads"
                                                           : " loads or stores";
  return (race.kind == RaceKind::Lockstep ? "counts on lockstep for " : "data race on ") + array +
         ": " + race.store + " stores where " + kOthers.at(static_cast<std::size_t>(race.scope)) +
         verb + " at " + race.other;
}

void add_races(Page& page, std::vector<compare::Race> races) {
  constexpr std::size_t kMostShown = 4;
  std::ranges::stable_sort(races, {}, [](const compare::Race& race) {
    return std::pair(!race.changes_results, race.kind == recording::RaceKind::Lockstep);
  });
  for (std::size_t i = 0; i < std::min(kMostShown, races.size()); ++i) {
    page.add(4, describe(races[i]));
    if (i == 0 || races[i].evidence != races[i - 1].evidence)
      for (const std::string& evidence : races[i].evidence) page.add(6, "evidence: " + evidence);
    page.add(6, "remedy: " + races[i].remedy());
  }
  if (races.size() > kMostShown) page.add(4, "and more such lines, which --json lists");
}

// The rows of a table would each be one, and so would each launch's.
void merge(std::vector<compare::Dependence>& known, const compare::Dependence& found) {
  constexpr std::size_t kMost = 16;
  const auto same = std::ranges::find(known, found.field, &compare::Dependence::field);
  if (same == known.end()) {
    if (known.size() < kMost) known.push_back(found);
    return;
  }
  same->not_compared += found.not_compared;
  same->is_permutation |= found.is_permutation;
  same->is_contested |= found.is_contested;
}

void add_kernel(Page& page, const KernelReport& kernel) {
  constexpr std::array kWords = {"not launched",    "skipped",     "match",
                                 "order-dependent", "NOT CHECKED", "DIFFERS"};
  std::string title = kernel.name;
  if (!kernel.file.empty()) title += " (" + kernel.file + ':' + to_string(kernel.line) + ')';
  if (kernel.is_edited) title += ", edited";
  page.add(0, title + ": " + kWords.at(static_cast<std::size_t>(kernel.status())));

  std::string line = (kernel.is_routine ? counted(kernel.launches, "call")
                                        : counted(kernel.launches, "launch", "launches")) +
                     ": " + to_string(kernel.checked) + " checked, " +
                     to_string(kernel.launches - kernel.checked) + " skipped";
  if (kernel.sampled_out != 0) line += " (sampled)";
  if (kernel.worst.absolute != 0)
    line += "; worst error " + brief(kernel.worst.relative) + " relative, " +
            brief(kernel.worst.absolute) + " absolute";
  else if (kernel.checked != 0 && !kernel.mismatch)
    line += "; worst error 0";
  page.add(4, line);
  if (kernel.rounded != 0)
    page.add(4, counted(kernel.rounded, "value") +
                    " beyond the tolerance, where rounding alone was seen to do as much");
  for (const std::string& evidence : kernel.rounding_evidence) page.add(6, "evidence: " + evidence);
  if (kernel.undefined != 0)
    page.add(4, counted(kernel.undefined, "value") +
                    " left out, as copies of memory that nobody "
                    "wrote or as addresses outside all allocations");
  if (const std::string doubt = kernel.doubt(); !doubt.empty()) page.add(4, doubt);
  if (kernel.mismatch) add_mismatch(page, kernel, *kernel.mismatch);
  add_races(page, kernel.races);
  for (const compare::Dependence& dependence : kernel.dependences) add_dependence(page, dependence);
}

void add_heading(Page& page, const Report& report) {
  const recording::Reference& reference = report.reference;
  if (reference.kind != recording::ReferenceKind::None)
    page.add(0, "Reference: " + reference.name +
                    (reference.device.empty() ? "" : ", on " + reference.device));
  if (report.device.empty()) return;
  page.add(0, "Device:    " + report.device + ", through OpenCL");
  if (!report.edits.empty()) page.add(0, "Edits:     " + report.edits);
  const auto& [relative, absolute] = report.tolerance;
  std::string line = relative ? brief(*relative) + " relative"
                              : "1e-05 relative for float (0.0001 in sums), 1e-12 for double";
  if (absolute != 0) line += ", plus " + brief(absolute);
  page.add(0, "Tolerance: " + line + "; integers exactly");
}

std::string summary_of(const Report& report) {
  const auto with = [&](Status status) {
    return std::ranges::count(report.kernels, status, &KernelReport::status);
  };
  if (report.is_only_recorded)
    return report.exit_status() == 0 ? "Nothing was compared." : "INCOMPLETE";
  std::string line = report.exit_status() == 0   ? "OK: "
                     : report.exit_status() == 1 ? "FAILED: "
                                                 : "INCOMPLETE: ";
  line += counted(with(Status::Match), "kernel matches", "kernels match");
  if (with(Status::Differs) != 0)
    line += ", " + counted(with(Status::Differs), "differs", "differ");
  if (with(Status::OrderDependent) != 0)
    line += ", " + to_string(with(Status::OrderDependent)) + " order-dependent";
  if (with(Status::Unchecked) != 0)
    line += ", " + to_string(with(Status::Unchecked)) + " not checked";
  std::uint64_t checked = 0, launches = 0;
  for (const KernelReport& kernel : report.kernels) {
    checked += kernel.checked;
    launches += kernel.launches;
  }
  return line + "; " + to_string(checked) + " of " + counted(launches, "launch", "launches") +
         " checked";
}

std::string some_of(const std::vector<std::string>& names) {
  constexpr std::size_t kMost = 10;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), kMost); ++i)
    text += (i == 0 ? "" : ", ") + names[i];
  if (names.size() > kMost) text += ", and " + to_string(names.size() - kMost) + " more";
  return text;
}

} // namespace

void KernelReport::add(const compare::Verdict& verdict) {
  worst.add(verdict.worst);
  rounded += verdict.rounded;
  undefined += verdict.undefined;
  has_compared |= verdict.has_compared;
  has_left_out |= verdict.has_left_out;
  if (rounding_evidence.empty()) rounding_evidence = verdict.rounding_evidence;
  for (const compare::Dependence& dependence : verdict.dependences) merge(dependences, dependence);
  for (const compare::Race& race : verdict.races) compare::add_race(races, race);
}

bool KernelReport::is_decided_by_race() const {
  return std::ranges::any_of(races, &compare::Race::changes_results);
}

std::string KernelReport::doubt() const {
  if (!obstacle.empty()) return obstacle;
  if (is_decided_by_race()) return "a data race decides its results";
  return has_left_out && !has_compared && !mismatch ? "none of its output could be compared" : "";
}

Status KernelReport::status() const {
  if (mismatch) return Status::Differs;
  if (!doubt().empty() && !(is_untranslated && launches == 0)) return Status::Unchecked;
  if (!dependences.empty()) return Status::OrderDependent;
  if (checked != 0) return Status::Match;
  return launches != 0 ? Status::Skipped : Status::NotLaunched;
}

std::string KernelReport::reason() const {
  std::string text = doubt();
  if (is_decided_by_race())
    text = describe(*std::ranges::find_if(races, &compare::Race::changes_results));
  else if (mismatch && !mismatch->differences.empty())
    text = describe(mismatch->differences[0].first);
  else if (mismatch)
    text = mismatch->overruns.empty() ? mismatch->fault : describe(mismatch->overruns[0]);
  else if (status() == Status::OrderDependent)
    text = "'" + dependences[0].field + "' is order-dependent";
  else if (status() < Status::Match)
    text = launches == 0 ? "it was never launched" : "no launch was checked";
  return text.substr(0, text.find('\n'));
}

int Report::exit_status() const {
  Status worst = Status::NotLaunched;
  for (const KernelReport& kernel : kernels) worst = std::max(worst, kernel.status());
  if (worst == Status::Differs) return 1;
  const bool has_done_something = is_only_recorded ? recorded != 0 : worst >= Status::Match;
  return has_done_something && worst != Status::Unchecked && problems.empty() ? 0 : 2;
}

std::string to_text(const Report& report) {
  Page page;
  add_heading(page, report);
  page.add(0, "");
  std::vector<std::string> idle, lost;
  for (const KernelReport& kernel : report.kernels) {
    if (kernel.status() != Status::NotLaunched)
      add_kernel(page, kernel);
    else
      (kernel.is_untranslated ? lost : idle).push_back(kernel.name);
  }
  if (idle.size() + lost.size() != report.kernels.size()) page.add(0, "");
  if (!idle.empty()) page.add(0, "note: never launched: " + some_of(idle));
  if (!lost.empty())
    page.add(0, "note: never launched, and not translated either: " + some_of(lost));
  for (const std::string& note : report.notes) page.add(0, "note: " + note);
  for (const std::string& problem : report.problems) page.add(0, "error: " + problem);
  if (!report.recording.empty())
    page.add(0, "Recorded " + counted(report.recorded, "launch", "launches") + " in " +
                    report.recording + '.');
  page.add(0, summary_of(report));
  return page.text();
}

} // namespace cuport::verify
