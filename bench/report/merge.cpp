#include "bench/report/merge.h"

#include "bench/report/names.h"

#include <algorithm>

namespace cuport::bench {
namespace {

template <class Named, class Content>
void drop_copies(std::vector<Named>& files, Content Named::* content, std::vector<LeftOut>& notes) {
  std::vector<Named> kept;
  for (Named& file : files) {
    const auto first = std::ranges::find(kept, file.*content, content);
    if (first == kept.end())
      kept.push_back(std::move(file));
    else
      notes.push_back({"", "a copy of another file", file.name, "the same as " + first->name});
  }
  files = std::move(kept);
}

// `cuport bench` names a program after its source, and many are called main.cu. Those that have no
// kernel in common are different programs, and get a kernel's name as well.
void part_namesakes(std::vector<File>& files) {
  struct Namesake {
    std::set<std::string> kernels;
    std::vector<Results*> files;
  };
  std::map<std::string, std::vector<Namesake>> by_name;
  for (File& file : files) {
    const std::vector<Measurement>& rows = file.results.measurements;
    const auto whole = std::ranges::find(rows, Role::Program, &Measurement::role);
    if (whole == rows.end() || !file.results.programs.empty()) continue;
    std::set<std::string> kernels;
    for (const Measurement& row : rows)
      if (row.role != Role::Program) kernels.insert(row.variant);
    if (kernels.empty()) continue;
    std::vector<Namesake>& namesakes = by_name[whole->workload];
    auto same = std::ranges::find_if(namesakes, [&](const Namesake& each) {
      return std::ranges::any_of(kernels, [&](auto& name) { return each.kernels.contains(name); });
    });
    if (same == namesakes.end()) same = namesakes.emplace(same);
    same->kernels.merge(kernels);
    same->files.push_back(&file.results);
  }
  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.size() < 2) continue;
    for (const Namesake& each : namesakes)
      for (Results* results : each.files)
        for (Measurement& row : results->measurements)
          if (row.workload == name) row.workload += " (" + *each.kernels.begin() + ")";
  }
}

// Nothing names a cluster, but its nodes have one system.
std::string pool_of(const File& file) { return kPool + file.results.system; }

// Ranks that were given the same card are no reruns of each other.
std::string place_of(const File& file) {
  if (file.is_share) return pool_of(file);
  if (file.is_apart) return file.name;
  const Results& results = file.results;
  return results.host + (results.ranks > 1 ? " rank " + std::to_string(results.rank) : "");
}

// Leaves in the files only what counts.
void settle_rows(Merged& merged, std::span<const VerifyFile> verify_files) {
  std::vector<const File*> all;
  for (const File& file : merged.files) all.push_back(&file);
  std::vector<Entrant> entrants = gather(all, place_of);
  give_names(entrants);

  Corrections corrections;
  merged.checked = check_against(verify_files, entrants, corrections);
  std::set<const Measurement*> replaced;
  for (const Entrant& entrant : entrants) {
    withhold_wrong_programs(entrant, corrections);
    std::set<std::pair<std::string, const File*>> noted;
    for (const auto& [task, attempt] : entrant.replaced) {
      replaced.insert(attempt.rows.begin(), attempt.rows.end());
      if (!attempt.has(Status::Ok) || !noted.emplace(task.workload, attempt.file).second) continue;
      merged.repeats.push_back({entrant.name, "run more than once, and counted once", task.workload,
                                entrant.attempts.at(task).file->name + " counts, and " +
                                    attempt.file->name + " does not"});
    }
  }

  std::vector<File> files;
  for (File& file : merged.files) {
    std::vector<Measurement> rows;
    for (Measurement& row : file.results.measurements) {
      if (replaced.contains(&row)) continue;
      corrections.apply(row);
      rows.push_back(std::move(row));
    }
    if (rows.empty() && !file.results.measurements.empty()) continue;
    file.results.measurements = std::move(rows);
    files.push_back(std::move(file));
  }
  merged.files = std::move(files);
}

// A fleet competes by its typical card.
void gather_drawn(Merged& merged) {
  std::set<const File*> hidden, typical, lagging;
  for (const Fleet& fleet : merged.fleets) {
    const std::vector<const File*> shown = fleet.shown();
    typical.insert(shown[0]);
    lagging.insert(shown.begin() + 1, shown.end());
    for (const Card& card : fleet.cards)
      if (std::ranges::count(shown, card.file) == 0) hidden.insert(card.file);
  }
  for (const File& file : merged.files)
    if (!hidden.contains(&file)) merged.drawn.push_back(&file);
  merged.entrants = gather(merged.drawn, [&](const File& file) {
    return typical.contains(&file) ? pool_of(file) : place_of(file);
  });
  for (Entrant& entrant : merged.entrants)
    if (std::ranges::all_of(entrant.files, [&](auto* file) { return lagging.contains(file); }))
      entrant.competes = false;
  give_names(merged.entrants);
}

} // namespace

Merged merge_files(std::vector<File> files, std::vector<VerifyFile> verify_files) {
  Merged merged;
  drop_copies(files, &File::results, merged.repeats);
  drop_copies(verify_files, &VerifyFile::verified, merged.repeats);
  part_namesakes(files);
  mark_shares(files);
  merged.files = std::move(files);
  settle_rows(merged, verify_files);
  merged.fleets = fleets_of(merged.files);
  gather_drawn(merged);
  return merged;
}

} // namespace cuport::bench
