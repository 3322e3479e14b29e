#include "bench/report/verdict/left_out.h"

#include "bench/report/words.h"

#include <algorithm>

namespace cuport::bench {
namespace {

constexpr const char* kDiffers = "wrong results";

// A built-in workload loses only that variant: "sgemm cublas".
std::string subject_of(const Task& task) {
  return task.workload + (task.variant.empty() ? "" : " " + task.variant);
}

std::string with_task(const Task& task, const std::string& message) {
  const std::string particulars = joined(std::vector{joined(task.problem), joined(task.launch)});
  return particulars + (particulars.empty() || message.empty() ? "" : ": ") + message;
}

// Why an attempt has no figure.
LeftOut failure_of(const Entrant& entrant, const Task& task, const Attempt& attempt) {
  const Measurement* row = attempt.main_row();
  if (!row) row = attempt.rows[0];
  if (row->status == Status::Wrong) {
    return {entrant.name, kDiffers, subject_of(task),
            attempt.is_program ? row->message : with_task(task, row->message)};
  }
  if (row->status == Status::Ok && !attempt.is_program)
    return {"", "libraries and plain copies are charted, but are in no mean", subject_of(task)};
  std::string reason = attempt.cause.empty() ? std::string(name_of(row->status)) : attempt.cause;
  if (row->status == Status::Ok) reason = "its kernels were not timed";
  return {entrant.name, reason, subject_of(task), with_task(task, row->message)};
}

void add_gaps(const Entrant& entrant, const std::set<Task>& timed_anywhere,
              const Standing& standing, std::vector<LeftOut>& all) {
  std::set<std::string> tried;
  for (const auto& [task, attempt] : entrant.attempts) {
    tried.insert(task.workload);
    if (readings_of(attempt, standing.measure).empty())
      all.push_back(failure_of(entrant, task, attempt));
  }
  for (const std::string& program : standing.programs)
    if (!tried.contains(program)) all.push_back({entrant.name, "not run there", program});
  for (const Task& task : timed_anywhere)
    if (tried.contains(task.workload) && !entrant.attempts.contains(task))
      all.push_back(
          {entrant.name, "not run there on every problem", subject_of(task), with_task(task, "")});
}

void add_obstacles(const Standing& standing, const Entrant& rival, std::vector<LeftOut>& all) {
  for (const auto& [task, own] : standing.leader->attempts) {
    const auto found = rival.attempts.find(task);
    if (found == rival.attempts.end() || !own.has(Status::Ok) || !found->second.has(Status::Ok))
      continue;
    const auto [reason, detail] = obstacle_between(own, found->second);
    if (!reason.empty())
      all.push_back({rival.name, reason, task.workload, with_task(task, detail)});
  }
}

// Not those that ran on the same machine in another file.
std::vector<LeftOut> skipped_sides(const Merged& merged) {
  std::set<std::pair<std::string, std::string>> done;
  for (const File& file : merged.files)
    for (const Side& side : file.results.sides)
      if (side.skipped.empty()) done.emplace(file.results.host, side.id);
  std::vector<LeftOut> all;
  for (const File& file : merged.files)
    for (const Side& side : file.results.sides)
      if (!side.skipped.empty() && done.emplace(file.results.host, side.id).second)
        all.push_back({"", side.skipped,
                       "the " + side.id + " side on " +
                           (file.results.host.empty() ? file.name : file.results.host)});
  return all;
}

void add_untimed(const Merged& merged, std::vector<LeftOut>& all) {
  for (const Checked& checked : merged.checked) {
    if (checked.is_timed) continue;
    const bool differs = checked.verification == Verification::Differs;
    all.push_back({checked.device, differs ? kDiffers : "verified, but not timed", checked.program,
                   differs ? checked.reason : checked.file});
  }
  for (const File& file : merged.files) {
    if (!file.results.measurements.empty()) continue;
    std::vector<std::string> why;
    for (const Side& side : file.results.sides)
      if (!side.skipped.empty()) why.push_back(side.id + ": " + side.skipped);
    all.push_back({"", "a file with no measurements", file.name, joined(why)});
  }
}

std::vector<LeftOutGroup> grouped(std::vector<LeftOut> all) {
  std::map<std::pair<std::string, std::string>, LeftOutGroup> by_reason;
  for (LeftOut& each : all) {
    LeftOutGroup& group = by_reason[{each.reason, each.device}];
    if (group.empty() || group.back().what != each.what || group.back().detail != each.detail)
      group.push_back(std::move(each));
  }
  std::vector<LeftOutGroup> groups;
  for (auto& [key, group] : by_reason) groups.push_back(std::move(group));
  const auto weight = [](const LeftOutGroup& group) {
    return std::pair(group[0].reason == kDiffers, subjects_of(group).size());
  };
  std::stable_sort(groups.begin(), groups.end(),
                   [&](const auto& one, const auto& other) { return weight(one) > weight(other); });
  return groups;
}

} // namespace

std::vector<LeftOutGroup> left_out_of(const Merged& merged, const Standing& standing) {
  std::vector<const Entrant*> field;
  if (standing.leader) field.push_back(standing.leader);
  for (const Rival& rival : standing.rivals) field.push_back(rival.entrant);
  std::set<Task> timed_anywhere;
  for (const Entrant* each : field)
    for (const auto& [task, attempt] : each->attempts)
      if (!readings_of(attempt, standing.measure).empty()) timed_anywhere.insert(task);

  std::vector<LeftOut> all;
  for (const Entrant* each : field) add_gaps(*each, timed_anywhere, standing, all);
  for (const Rival& rival : standing.rivals) add_obstacles(standing, *rival.entrant, all);
  add_untimed(merged, all);
  std::vector<LeftOutGroup> groups = grouped(std::move(all));
  for (const std::vector<LeftOut>& lesser : {skipped_sides(merged), merged.repeats})
    for (LeftOutGroup& group : grouped(lesser)) groups.push_back(std::move(group));
  return groups;
}

std::vector<std::string> subjects_of(const LeftOutGroup& group) {
  std::set<std::string> names;
  for (const LeftOut& each : group) names.insert(each.what);
  return {names.begin(), names.end()};
}

} // namespace cuport::bench
