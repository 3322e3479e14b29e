#include "bench/report/entrant.h"

#include "bench/report/words.h"

#include <algorithm>
#include <set>

namespace cuport::bench {
namespace {

Pairs settings_of(const Results& results, const Side& side) {
  Pairs settings = side.environment;
  std::erase_if(settings, [](const auto& pair) {
    return pair.first == "CUDA_VISIBLE_DEVICES" || pair.first == "CUPORT_DEVICE";
  });
  if (value_of(results.method, "cache") == "cold") settings.emplace_back("cache", "cold");
  return settings;
}

bool is_pool(const std::string& place) { return place.starts_with(kPool); }

bool belongs(const Entrant& to, const std::string& place, const File& file, const Side& side) {
  const Device &one = to.side.device, &other = side.device;
  const bool is_that_card =
      is_pool(place) || side.api == "cpu" ||
      (!one.uuid.empty() && !other.uuid.empty() ? one.uuid == other.uuid : one.pci == other.pci);
  return to.place == place && to.side.id == side.id && one.name == other.name &&
         (side.api == "cuda" || one.platform == other.platform) && is_that_card &&
         to.settings() == settings_of(file.results, side);
}

std::map<Task, Attempt> attempts_in(const File& file, const Side& side) {
  const Results& results = file.results;
  std::set<std::string> programs;
  for (const Measurement& row : results.measurements)
    if (row.role == Role::Program) programs.insert(row.workload);

  std::map<Task, Attempt> attempts;
  for (const Measurement& row : results.measurements) {
    if (row.side != side.id) continue;
    const bool is_program = programs.contains(row.workload);
    const Task task = is_program ? Task{row.workload, row.problem}
                                 : Task{row.workload, row.problem, row.variant, row.launch};
    const Attempt fresh = {&file, &side, {}, is_program, is_program ? results.source_hash : ""};
    attempts.try_emplace(task, fresh).first->second.rows.push_back(&row);
  }
  for (const Program& program : results.programs) {
    const auto found = attempts.find({program.name, program.problem});
    if (found == attempts.end()) continue;
    found->second.source_hash = program.source_hash;
    found->second.cause = side.api == "cuda" ? program.cuda_cause : program.cause;
  }
  return attempts;
}

// A run that never came to the task says nothing of it, and one that did not check it cannot clear
// it.
bool outdoes(const Attempt& newer, const Attempt& older) {
  const auto is_idle = [](const Attempt& attempt) {
    return std::ranges::all_of(
        attempt.rows, [](const Measurement* row) { return row->status == Status::Skipped; });
  };
  if (newer.source_hash != older.source_hash && newer.has(Status::Ok)) return true;
  if (is_idle(newer)) return is_idle(older);
  return !(older.has(Status::Wrong) && newer.is_unchecked());
}

void choose_attempts(Entrant& entrant) {
  std::vector<std::pair<const File*, const Side*>> runs;
  for (std::size_t index = 0; index < entrant.files.size(); ++index)
    runs.emplace_back(entrant.files[index], entrant.sides[index]);
  std::stable_sort(runs.begin(), runs.end(), [](const auto& one, const auto& other) {
    return one.first->results.started < other.first->results.started;
  });
  for (const auto& [file, side] : runs) {
    // Only the built-in workloads measure the peaks.
    const Roofline peaks = entrant.side.roofline;
    entrant.side = *side;
    if (side->roofline == Roofline()) entrant.side.roofline = peaks;
    for (auto& [task, attempt] : attempts_in(*file, *side)) {
      const auto [kept, is_new] = entrant.attempts.try_emplace(task, attempt);
      if (is_new) continue;
      if (outdoes(attempt, kept->second)) std::swap(attempt, kept->second);
      entrant.replaced.emplace_back(task, std::move(attempt));
    }
  }
}

} // namespace

std::string Task::particulars() const {
  return joined(std::vector{variant, joined(problem), joined(launch)});
}

const Measurement* Attempt::clock(std::string_view name) const {
  for (const Measurement* row : rows)
    if (row->role == Role::Program && row->variant == name) return row;
  return nullptr;
}

bool Attempt::has(Status status) const {
  return std::ranges::any_of(rows, [&](const Measurement* row) { return row->status == status; });
}

bool Attempt::is_unchecked() const {
  return std::ranges::any_of(rows, [](const Measurement* row) {
    return std::ranges::any_of(row->labels, is_unchecked_label);
  });
}

std::vector<std::string> Entrant::hosts() const {
  std::set<std::string> names;
  for (const File* file : files)
    if (!file->results.host.empty()) names.insert(file->results.host);
  return {names.begin(), names.end()};
}

Pairs Entrant::settings() const { return settings_of(files[0]->results, *sides[0]); }

std::vector<Entrant> gather(const std::vector<const File*>& files,
                            const std::function<std::string(const File&)>& place_of) {
  std::vector<Entrant> all;
  for (const File* file : files) {
    const std::string place = place_of(*file);
    for (const Side& side : file->results.sides) {
      if (!side.skipped.empty()) continue;
      auto owner = std::ranges::find_if(
          all, [&](const Entrant& each) { return belongs(each, place, *file, side); });
      if (owner == all.end())
        owner = all.insert(owner, {.place = place, .side = side, .competes = side.api != "cpu"});
      owner->files.push_back(file);
      owner->sides.push_back(&side);
    }
  }
  for (Entrant& entrant : all) choose_attempts(entrant);
  return all;
}

bool is_same_device(const Entrant& one, const Entrant& other) {
  const Device &first = one.side.device, &second = other.side.device;
  if (one.place != other.place) return false;
  // An original that never started CUDA has not named its card.
  for (const Entrant* each : {&one, &other})
    if (each->side.api == "cuda" && each->side.device.name.empty()) return true;
  if (first.kind == "cpu") return first.name == second.name && first.platform == second.platform;
  const bool has_address = !is_pool(one.place) && !(first.uuid.empty() && first.pci.empty());
  return has_address ? same_hardware(first, second) : first.name == second.name;
}

bool is_unchecked_label(std::string_view label) {
  return label.starts_with("unchecked") || label.starts_with("in part: unchecked");
}

} // namespace cuport::bench
