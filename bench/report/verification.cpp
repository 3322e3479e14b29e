#include "bench/report/verification.h"

#include "bench/report/words.h"

#include <algorithm>
#include <filesystem>

namespace cuport::bench {
namespace {

using Names = std::set<std::string>;

bool is_wrong(const Verified::Kernel& kernel) {
  return kernel.status == "differs" ||
         std::ranges::any_of(kernel.races, &Verified::Race::changes_results);
}

Checked summary_of(const VerifyFile& file) {
  const Verified& verified = file.verified;
  Checked checked = {.file = file.name, .device = verified.device};
  std::vector<std::string> wrong;
  for (const Verified::Kernel& kernel : verified.kernels) {
    if (checked.program.empty()) checked.program = std::filesystem::path(kernel.file).filename();
    if (is_wrong(kernel)) wrong.push_back(kernel.name);
    if (checked.reason.empty() && kernel.status == "unchecked") checked.reason = kernel.obstacle;
  }
  if (checked.program.empty()) checked.program = file.name;
  if (!wrong.empty() || verified.result == "differs") {
    checked.verification = Verification::Differs;
    checked.reason =
        file.name + " finds wrong results" + (wrong.empty() ? "" : " from " + first_few(wrong));
  } else if (verified.result == "ok") {
    checked.verification = Verification::Matched;
    checked.reason.clear();
  } else if (!verified.problems.empty()) {
    checked.reason = verified.problems[0].substr(0, verified.problems[0].find('\n'));
  }
  return checked;
}

// What the program may have been called when it was timed: after a source, its folder or its
// binary.
Names aliases_of(const Verified& verified) {
  std::vector<std::filesystem::path> paths;
  for (const Verified::Kernel& kernel : verified.kernels) paths.emplace_back(kernel.file);
  if (!verified.original.command.empty()) paths.emplace_back(verified.original.command[0]);
  Names aliases;
  for (const std::filesystem::path& path : paths)
    aliases.insert({path.filename(), path.stem(), path.parent_path().filename()});
  return aliases;
}

// An overload's row has its parameters too.
std::string bare_name(const std::string& kernel) { return kernel.substr(0, kernel.find('(')); }

// The programs that the file fits best. Their kernels alone may be ambiguous, and so may their
// names.
Names programs_meant(const Verified& verified, const Entrant& entrant) {
  Names launched;
  for (const Verified::Kernel& kernel : verified.kernels)
    if (kernel.launches > 0) launched.insert(bare_name(kernel.name));
  std::map<std::string, Names> kernels;
  for (const auto& [task, attempt] : entrant.attempts) {
    if (!attempt.is_program) continue;
    Names& own = kernels[task.workload];
    for (const Measurement* row : attempt.rows)
      if (row->role != Role::Program) own.insert(bare_name(row->variant));
  }

  const Names aliases = aliases_of(verified);
  std::map<int, Names> by_fit;
  for (const auto& [program, own] : kernels) {
    const bool shares = std::ranges::any_of(own, [&](auto& it) { return launched.contains(it); });
    const int fit =
        2 * ((shares || own.empty()) && aliases.contains(program)) + (shares && own == launched);
    if (fit > 0) by_fit[fit].insert(program);
  }
  return by_fit.empty() ? Names() : by_fit.rbegin()->second;
}

void for_rows_of(const Entrant& entrant, const std::string& program, const auto& visit) {
  for (auto at = entrant.attempts.lower_bound({program});
       at != entrant.attempts.end() && at->first.workload == program; ++at)
    for (const Measurement* row : at->second.rows) visit(row);
}

} // namespace

void Corrections::apply(Measurement& row) const {
  if (cleared.contains(&row)) std::erase_if(row.labels, is_unchecked_label);
  const auto found = wrong.find(&row);
  if (found == wrong.end() || row.status == Status::Wrong) return;
  row = {.workload = row.workload,
         .variant = row.variant,
         .side = row.side,
         .role = row.role,
         .problem = row.problem,
         .status = Status::Wrong,
         .message = found->second};
}

std::vector<Checked> check_against(std::span<const VerifyFile> files,
                                   std::span<const Entrant> entrants, Corrections& corrections) {
  std::vector<Checked> all;
  for (const VerifyFile& file : files) {
    Checked& checked = all.emplace_back(summary_of(file));
    for (const Entrant& entrant : entrants) {
      if (entrant.side.api != "opencl" || entrant.side.device.name != checked.device) continue;
      const Names programs = programs_meant(file.verified, entrant);
      if (programs.empty()) continue;
      checked.is_timed = true;
      checked.program = first_few({programs.begin(), programs.end()});
      for (const std::string& program : programs) {
        for_rows_of(entrant, program, [&](const Measurement* row) {
          if (checked.verification == Verification::Differs)
            corrections.wrong.emplace(row, checked.reason);
          if (checked.verification == Verification::Matched && programs.size() == 1)
            corrections.cleared.insert(row);
        });
      }
    }
  }
  return all;
}

void withhold_wrong_programs(const Entrant& entrant, Corrections& corrections) {
  std::map<std::string, std::string> reasons;
  const auto note = [&](const Task& task, const std::string& reason) {
    reasons.emplace(task.workload,
                    (task.problem.empty() ? "" : "with " + task.particulars() + ": ") + reason);
  };
  for (const auto& [task, attempt] : entrant.attempts)
    for (const Measurement* row : attempt.rows)
      if (attempt.is_program && row->status == Status::Wrong)
        note(task, (row->role == Role::Program ? "" : row->variant + ": ") + row->message);
  for (const File* file : entrant.files) {
    for (const Program& program : file->results.programs) {
      if (entrant.side.api != "opencl" || program.verification != Verification::Differs) continue;
      const auto found = entrant.attempts.find({program.name, program.problem});
      if (found != entrant.attempts.end() && found->second.file == file)
        note(found->first, program.message);
    }
  }
  for (const auto& wrong : reasons)
    for_rows_of(entrant, wrong.first,
                [&](const Measurement* row) { corrections.wrong.emplace(row, wrong.second); });
}

} // namespace cuport::bench
