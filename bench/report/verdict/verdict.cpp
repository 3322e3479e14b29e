#include "bench/report/verdict/verdict.h"

#include "bench/report/words.h"

#include <algorithm>
#include <cmath>

namespace cuport::bench {
namespace {

using Sentences = std::vector<std::string>;
using Kind = Phrase::Kind;

// "geometric mean over 28 of 30 programs, 95% confidence interval 1.90 to 2.81"
std::string grounds_of(const Outcome& outcome, const Standing& standing) {
  const std::size_t all = standing.programs.size();
  const std::string count =
      outcome.programs == all ? "" : std::to_string(outcome.programs) + " of ";
  const std::string programs = count + counted(all, standing.noun());
  if (outcome.programs < 2)
    return "on " + programs + ", too few for a confidence interval" +
           (outcome.is_clear ? "" : ", and within the noise");
  const bool holds_one = outcome.speed.low <= 1 && outcome.speed.high >= 1;
  return "geometric mean over " + programs + ", 95% confidence interval " +
         interval_text(outcome.speed) +
         (outcome.is_clear ? ""
          : holds_one      ? ", which includes 1"
                           : ", and under 1% apart");
}

// ", 1.40 times as fast for each watt (1.10 to 1.78, over 12 programs)"
void add_aside(const Outcome& outcome, const std::string& what, const Outcome& main,
               const Standing& standing, Phrases& phrases) {
  if (outcome.programs == 0) return;
  Sentences details;
  if (outcome.programs > 1) details.push_back(interval_text(outcome.speed));
  if (outcome.programs != main.programs)
    details.push_back("over " + counted(outcome.programs, standing.noun()));
  if (!outcome.is_clear) details.emplace_back("no clear difference");
  phrases.push_back({", " + speed_text(outcome.speed.value) + " times as fast " + what});
  if (!details.empty()) phrases.push_back({" (" + joined(details) + ")", Kind::Grounds});
}

void add_clause(const Rival& rival, const Standing& standing, Phrases& phrases) {
  const Outcome& outcome = rival.outcomes.at(standing.measure);
  const std::string& name = rival.entrant->name;
  if (outcome.programs == 0)
    return phrases.push_back({"not comparable with " + name + " on any " + standing.noun()});
  phrases.push_back({speed_text(outcome.speed.value) + " times as fast",
                     outcome.is_clear ? Kind::Finding : Kind::Plain});
  phrases.push_back({" as " + name});
  phrases.push_back({" (" + grounds_of(outcome, standing) + ")", Kind::Grounds});
  add_aside(rival.outcomes.at(Measure::Energy), "for each watt", outcome, standing, phrases);
  add_aside(rival.for_price, "for the price", outcome, standing, phrases);
}

// Up to the first figure.
Phrases opening_of(const Standing& standing, std::size_t rivals, bool beats_all) {
  const std::string& leader = standing.leader->name;
  if (rivals == 1 && beats_all) return {{leader, Kind::Finding}, {" is "}};
  if (rivals == 1) return {{"Neither is clearly faster:", Kind::Finding}, {" " + leader + " is "}};
  const std::string field =
      std::to_string(rivals + 1) + (standing.is_one_device ? " ways to run it" : " devices");
  return {{beats_all ? leader + " is the fastest of " + field + ":"
                     : "None of the " + field + " is clearly the fastest:",
           Kind::Finding},
          {" ", Kind::Break},
          {(beats_all ? "it" : leader) + " is "}};
}

std::string verdict_without_timings(const Merged& merged) {
  if (merged.checked.empty()) return "Nothing was measured on a device, so there is no verdict.";
  const auto with = [&](Verification verification) {
    return std::to_string(std::ranges::count(merged.checked, verification, &Checked::verification));
  };
  return "Nothing was timed, so there is no verdict on speed: of " +
         counted(merged.checked.size(), "verification") + ", " + with(Verification::Matched) +
         " matched, " + with(Verification::Differs) + " differed and " +
         with(Verification::Unchecked) + " could not be completed.";
}

std::string verdict_of_one(const Standing& standing) {
  return "Only " + standing.leader->name +
         " was measured, so there is no other device to compare " + "it with: it has figures for " +
         std::to_string(timed_programs(*standing.leader, standing.measure).size()) + " of " +
         counted(standing.programs.size(), standing.noun()) + ".";
}

// The programs of the verdict that have a label of one kind on either side.
std::size_t count_labelled(const Standing& standing, const auto& is_of_kind) {
  std::set<std::string> programs;
  const auto look_at = [&](const Entrant& entrant, const Task& task) {
    if (std::ranges::any_of(labels_of(entrant.attempts.at(task)), is_of_kind))
      programs.insert(task.workload);
  };
  if (standing.rivals.empty())
    for (const auto& [task, attempt] : standing.leader->attempts)
      if (!readings_of(attempt, standing.measure).empty()) look_at(*standing.leader, task);
  for (const Rival& rival : standing.rivals) {
    if (!rival.is_in_verdict) continue;
    for (const auto& [task, lead] : rival.leads.at(standing.measure)) {
      look_at(*standing.leader, task);
      look_at(*rival.entrant, task);
    }
  }
  return programs.size();
}

void add_clock_caveats(const Standing& standing, const std::vector<const Rival*>& rivals,
                       Sentences& caveats) {
  Sentences without_short;
  bool has_short = false, has_energy = false;
  for (const Rival* rival : rivals) {
    const std::string& name = rival->entrant->name;
    const Outcome& whole = rival->outcomes.at(Measure::WholeRun);
    if (whole.is_clear && whole.speed.value < 1 &&
        rival->outcomes.at(standing.measure).speed.value >= 1)
      caveats.push_back("Against " + name +
                        ", whole runs go the other way: " + standing.leader->name + " is " +
                        speed_text(whole.speed.value) + " times as fast.");
    has_short |= rival->on_short.programs > 0;
    has_energy |= rival->outcomes.at(Measure::Energy).programs > 0;
    if (rival->on_long.programs > 0)
      without_short.push_back(speed_text(rival->on_long.speed.value) +
                              (rivals.size() > 1 ? " against " + name : ""));
  }
  if (has_energy && standing.has_programs)
    caveats.emplace_back("Speed for each watt is by the energy of whole runs.");
  if (has_short)
    caveats.push_back(
        "Short kernels count too, though OpenCL's timer adds a few microseconds to each launch" +
        (without_short.empty() ? "."
                               : "; without them the mean is " + joined(without_short) + "."));
}

} // namespace

std::string speed_text(double speed) {
  const double distance = std::abs(speed - 1);
  return distance < 0.005 && distance >= 0.0005 ? fixed(speed, 3) : figure(speed);
}

std::string interval_text(const Estimate& speed) {
  return speed_text(speed.low) + " to " + speed_text(speed.high);
}

Phrases verdict_of(const Merged& merged, const Standing& standing) {
  constexpr std::size_t kMostNamed = 3;
  if (!standing.leader) return {{verdict_without_timings(merged)}};
  if (standing.rivals.empty()) return {{verdict_of_one(standing)}};
  std::size_t rivals = 0, beaten = 0, compared = 0;
  for (const Rival& rival : standing.rivals) {
    if (!rival.is_in_verdict) continue;
    const Outcome& outcome = rival.outcomes.at(standing.measure);
    ++rivals;
    compared += outcome.programs > 0;
    beaten += outcome.is_clear && outcome.speed.value > 1;
  }
  if (compared == 0)
    return {{"There is no verdict:", Kind::Finding},
            {" no two of the " + std::to_string(rivals + 1) +
             (standing.is_one_device ? " sides" : " devices") + " have figures for the same " +
             standing.noun() + " and problem."}};

  Phrases phrases = opening_of(standing, rivals, beaten == rivals);
  for (std::size_t index = 0; index < std::min(rivals, kMostNamed); ++index) {
    if (index > 0) phrases.insert(phrases.end(), {{"; and"}, {" ", Kind::Break}});
    add_clause(standing.rivals[index], standing, phrases);
  }
  if (rivals > kMostNamed)
    phrases.push_back({"; the page has " + counted(rivals - kMostNamed, "more device")});
  phrases.push_back({"."});
  return phrases;
}

Sentences caveats_of(const Merged& merged, const Standing& standing) {
  Sentences caveats;
  if (!standing.leader) return caveats;
  std::vector<const Rival*> compared;
  for (const Rival& rival : standing.rivals)
    if (rival.is_in_verdict && rival.outcomes.at(standing.measure).programs > 0)
      compared.push_back(&rival);
  if (!compared.empty())
    caveats.emplace_back(standing.measure == Measure::Kernels
                             ? "Speed is by the time spent in kernels."
                             : "Speed is by whole runs, since no kernel times can be compared.");
  add_clock_caveats(standing, compared, caveats);
  if (!merged.fleets.empty()) caveats.emplace_back("A fleet is represented by its typical card.");
  if (const std::size_t count = count_labelled(standing, is_unchecked_label))
    caveats.push_back("The results of " + counted(count, standing.noun()) +
                      " were not checked in full.");
  const auto is_unlike = [](const std::string& label) {
    return !is_unchecked_label(label) && label.find("too short") == std::string::npos;
  };
  if (const std::size_t count = count_labelled(standing, is_unlike))
    caveats.push_back("Something is not like for like in " + counted(count, standing.noun()) +
                      " of the verdict; the chart marks each with *.");

  Sentences unpriced;
  if (standing.leader->price == 0) unpriced.push_back(standing.leader->name);
  for (const Rival* rival : compared)
    if (rival->entrant->price == 0) unpriced.push_back(rival->entrant->name);
  if (!unpriced.empty() && unpriced.size() <= compared.size())
    caveats.push_back("No price was given for " + first_few(unpriced) + ".");
  return caveats;
}

std::string left_out_text(std::span<const LeftOutGroup> groups) {
  constexpr std::size_t kMostLines = 10;
  if (groups.empty()) return "";
  std::string text = "Left out:\n";
  for (const LeftOutGroup& group : groups.first(std::min(groups.size(), kMostLines))) {
    const LeftOut& first = group[0];
    text += printable("  " + first_few(subjects_of(group)) +
                      (first.device.empty() ? "" : " on " + first.device) + ": " + first.reason) +
            '\n';
  }
  if (groups.size() > kMostLines)
    text += "  The page has " + counted(groups.size() - kMostLines, "more reason") + ".\n";
  return text;
}

} // namespace cuport::bench
