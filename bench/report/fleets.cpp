#include "bench/report/fleets.h"

#include "bench/report/words.h"
#include "support/statistics.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace cuport::bench {
namespace {

const Side* card_side(const Results& results) {
  for (const Side& side : results.sides)
    if (side.api != "cpu" && side.skipped.empty()) return &side;
  return nullptr;
}

bool is_same_card(const File* one, const File* other) {
  return one->results.host == other->results.host &&
         same_hardware(card_side(one->results)->device, card_side(other->results)->device);
}

using Times = std::map<std::pair<Case, std::string>, Timing>; // By case and side.

// The second half of a held load, when the card has warmed up.
Timing held_time(const Measurement& measurement) {
  const std::vector<Window>& windows = measurement.sustained;
  std::vector<double> seconds;
  for (std::size_t index = windows.size() / 2; index < windows.size(); ++index)
    seconds.push_back(windows[index].seconds);
  return {.median = support::median(seconds), .spread = measurement.time.spread};
}

Times telling_times(const Results& results) {
  const auto counts = [](const Measurement& each) {
    return each.status == Status::Ok && each.role != Role::Baseline && each.role != Role::Program;
  };
  std::map<std::string, double> largest;
  for (const Measurement& each : results.measurements)
    if (counts(each)) largest[each.workload] = std::max(largest[each.workload], each.work.size);
  Times times;
  for (const Measurement& each : results.measurements) {
    if (!counts(each)) continue;
    Case key(each);
    if (each.work.size == largest[each.workload]) times[{key, each.side}] = each.time;
    key.workload += " under a held load";
    if (!each.sustained.empty()) times[{key, each.side}] = held_time(each);
  }
  return times;
}

// Of an even number, the faster of the middle two: one of two cards can then be called slow.
Times median_times(const std::vector<Times>& cards) {
  std::map<Times::key_type, std::vector<Timing>> all;
  for (const Times& card : cards)
    for (const auto& [key, time] : card) all[key].push_back(time);
  Times medians;
  for (auto& [key, times] : all) {
    std::ranges::sort(times, {}, &Timing::median);
    if (times.size() > 1) medians[key] = times[(times.size() - 1) / 2];
  }
  return medians;
}

bool loses(const Ratio& ratio, double share) {
  return ratio.speed < 1 - share && !ratio.within_noise;
}

// A suite's program that fails on every card says nothing of this one.
bool is_fault(const Results& results, const Measurement& row, const std::set<std::string>& timed) {
  return (row.status == Status::Wrong || row.status == Status::Failed) &&
         (results.programs.empty() || timed.contains(row.side + ' ' + row.workload));
}

Card judge(const File* file, const Times& times, const Times& medians, bool is_shared,
           const std::set<std::string>& timed) {
  const Results& results = file->results;
  Card card{file, results.host};
  if (results.ranks > 0) card.place += ", rank " + std::to_string(results.rank);
  if (const std::string& pci = card_side(results)->device.pci; !pci.empty())
    card.place += ", " + pci;

  WorkloadRatios ratios;
  for (const auto& [key, time] : times)
    if (const auto median = medians.find(key); median != medians.end())
      ratios.workloads[key.first.workload].add(ratio_of(time, median->second));
  card.overall = ratios.overall().mean();
  bool is_slow = loses(card.overall, kSlowOverall), is_faulty = false;
  for (const auto& [workload, each] : ratios.workloads) {
    const Ratio mean = each.mean();
    is_slow = is_slow || loses(mean, kSlowOnOne);
    if (card.worst_workload.empty() || mean.speed < card.at_worst.speed)
      std::tie(card.worst_workload, card.at_worst) = std::pair(workload, mean);
  }
  for (const Measurement& each : results.measurements) {
    is_faulty = is_faulty || is_fault(results, each, timed);
    for (const Window& window : each.sustained)
      if (!window.throttle.empty()) card.throttle = window.throttle;
  }
  card.verdict = is_faulty                 ? Verdict::Faulty
                 : card.overall.speed == 0 ? Verdict::Unmeasured
                 : is_shared               ? Verdict::Shared
                 : is_slow                 ? Verdict::Slow
                                           : Verdict::Fine;
  return card;
}

Fleet merge(const std::vector<const File*>& files) {
  std::vector<Times> times;
  for (const File* file : files) times.push_back(telling_times(file->results));
  const Times medians = median_times(times);
  std::set<std::string> timed;
  for (const Times& card : times)
    for (const auto& [key, time] : card) timed.insert(key.second + ' ' + key.first.workload);
  Fleet fleet{card_side(files[0]->results)->device.name};
  for (std::size_t index = 0; index < files.size(); ++index) {
    const bool is_shared = std::ranges::any_of(files, [&](const File* other) {
      return other->results.rank != files[index]->results.rank && is_same_card(other, files[index]);
    });
    fleet.cards.push_back(judge(files[index], times[index], medians, is_shared, timed));
  }
  std::stable_sort(fleet.cards.begin(), fleet.cards.end(), [](const Card& a, const Card& b) {
    return std::tie(b.verdict, a.overall.speed) < std::tie(a.verdict, b.overall.speed);
  });
  return fleet;
}

bool is_fleet(const std::vector<const File*>& files) {
  if (files[0]->results.ranks > 0) return files.size() > 1;
  // One card under several settings is no fleet.
  for (std::size_t index = 0; index < files.size(); ++index)
    for (std::size_t other = 0; other < index; ++other)
      if (is_same_card(files[index], files[other])) return false;
  return files.size() > 2;
}

// Without the names of output files, which differ from card to card.
std::vector<std::string> job_of(const Results& results) {
  std::vector<std::string> words{results.programs.empty() ? results.source_hash : "",
                                 std::to_string(results.ranks)};
  for (std::size_t index = 1; index < results.command.size(); ++index) {
    const std::string& word = results.command[index];
    if (word == "--json" || word == "--csv" || word == "--device")
      ++index;
    else if (!word.starts_with("--json=") && !word.starts_with("--csv="))
      words.push_back(word);
  }
  return words;
}

std::string percent(const Ratio& ratio) {
  return std::to_string(std::lround(std::min(ratio.speed, 1e6) * 100)) + "%";
}

std::string finding(const Card& card) {
  const std::string name = card.place + " (" + card.file->name + ")";
  if (card.verdict == Verdict::Faulty) return "Faulty card: " + name + " has wrong or failed runs.";
  if (card.verdict == Verdict::Unmeasured) return name + " has no figure that its fleet has too.";
  return "Slow card: " + name + " runs at " + percent(card.overall) +
         " of the fleet's median, and " + percent(card.at_worst) + " on " + card.worst_workload +
         "." + (card.throttle.empty() ? "" : " Its driver reports: " + card.throttle + ".");
}

void find_missing_ranks(std::span<const File> files, std::vector<std::string>& findings) {
  std::map<std::vector<std::string>, std::vector<const Results*>> jobs;
  for (const File& file : files) {
    if (file.results.ranks == 0) continue;
    jobs[job_of(file.results)].push_back(&file.results);
    if (!card_side(file.results)) findings.push_back(file.name + " found no device.");
  }
  for (const auto& [job, members] : jobs) {
    std::set<int> present;
    for (const Results* each : members)
      if (each->rank < each->ranks) present.insert(each->rank);
    const int ranks = members[0]->ranks, missing = ranks - static_cast<int>(present.size());
    int first = 0;
    while (present.contains(first)) ++first;
    if (missing > 0) {
      findings.push_back("No file for " + std::to_string(missing) + " of a job's " +
                         std::to_string(ranks) + " ranks, first rank " + std::to_string(first) +
                         ".");
    }
  }
}

} // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::string_view kNames[] = {"fine", "shares its device", "slow", "no figures",
                                         "faulty"};
  return kNames[static_cast<std::size_t>(verdict)];
}

std::vector<const File*> Fleet::shown() const {
  constexpr std::size_t kMostWorst = 2;
  const auto sound =
      std::ranges::find_if(cards, [](const Card& card) { return card.verdict < Verdict::Slow; });
  const auto typical = sound == cards.end() ? cards.end() - 1 : sound + (cards.end() - sound) / 2;
  std::vector<const File*> files{typical->file};
  for (auto card = cards.begin(); card < std::min(sound, typical) && files.size() <= kMostWorst;
       ++card)
    files.push_back(card->file);
  return files;
}

void mark_shares(std::span<File> files) {
  std::map<std::vector<std::string>, std::vector<File*>> jobs;
  for (File& file : files)
    if (file.results.ranks > 1 && !file.results.programs.empty())
      jobs[job_of(file.results)].push_back(&file);
  for (const auto& [job, members] : jobs) {
    std::set<int> ranks;
    std::map<std::pair<std::string, Pairs>, std::set<int>> timers;
    for (const File* file : members) {
      ranks.insert(file->results.rank);
      for (const Program& each : file->results.programs)
        if (each.timed) timers[{each.name, each.problem}].insert(file->results.rank);
    }
    const bool each_ran_all = std::ranges::any_of(timers, [&](const auto& program) {
      return program.second.size() > std::max<std::size_t>(ranks.size() / 2, 1);
    });
    for (File* file : members) file->is_share = !each_ran_all;
  }
}

std::vector<Fleet> fleets_of(std::span<const File> files) {
  std::map<std::pair<std::string, std::vector<std::string>>, std::vector<const File*>> groups;
  for (const File& file : files)
    if (const Side* side = card_side(file.results); side && !file.is_share)
      groups[{side->device.name, job_of(file.results)}].push_back(&file);
  std::vector<Fleet> fleets;
  for (const auto& [key, members] : groups)
    if (is_fleet(members)) fleets.push_back(merge(members));
  return fleets;
}

std::vector<std::string> fleet_findings(std::span<const File> files,
                                        std::span<const Fleet> fleets) {
  std::vector<std::string> findings;
  for (const Fleet& fleet : fleets) {
    std::vector<std::string> sharing;
    for (const Card& card : fleet.cards) {
      if (card.verdict >= Verdict::Slow) findings.push_back(finding(card));
      if (card.verdict == Verdict::Shared) sharing.push_back(card.file->name);
    }
    if (!sharing.empty())
      findings.push_back("Ranks shared a device and slowed each other: " + first_few(sharing) +
                         ".");
  }
  find_missing_ranks(files, findings);
  return findings;
}

} // namespace cuport::bench
