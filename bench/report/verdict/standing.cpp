#include "bench/report/verdict/standing.h"

#include <algorithm>
#include <cmath>

namespace cuport::bench {
namespace {

using Field = std::vector<const Entrant*>;

Field one_for_each_device(const Field& all) {
  // CUDA stands for its card unless it has less than half of the figures that OpenCL has.
  const auto weight = [](const Entrant* each) {
    const std::size_t timed = timed_programs(*each, Measure::Kernels).size();
    return each->side.api == "cuda" ? 2 * timed : timed;
  };
  Field chosen;
  for (const Entrant* each : all) {
    const auto same = std::ranges::find_if(
        chosen, [&](const Entrant* other) { return is_same_device(*each, *other); });
    if (same == chosen.end())
      chosen.push_back(each);
    else if (weight(each) > weight(*same))
      *same = each;
  }
  return chosen;
}

// Null if no two can be compared.
const Entrant* winner_of(const Field& field, Measure measure) {
  std::map<const Entrant*, std::pair<int, double>> scores; // Wins, and the margins' sum.
  for (std::size_t first = 0; first < field.size(); ++first) {
    for (std::size_t second = first + 1; second < field.size(); ++second) {
      const Outcome outcome = outcome_of(leads_of(*field[first], *field[second], measure));
      if (outcome.programs == 0) continue;
      const double margin = std::log(outcome.speed.value);
      ++scores[field[margin >= 0 ? first : second]].first;
      scores[field[first]].second += margin;
      scores[field[second]].second -= margin;
    }
  }
  if (scores.empty()) return nullptr;
  return *std::ranges::max_element(field, {}, [&](const Entrant* each) { return scores[each]; });
}

// For a field in which no two can be compared.
void choose_most_timed(const Field& field, Standing& standing) {
  const auto most_by = [&](Measure measure) {
    return *std::ranges::max_element(
        field, {}, [&](const Entrant* each) { return timed_programs(*each, measure).size(); });
  };
  if (timed_programs(*most_by(Measure::Kernels), Measure::Kernels).empty() &&
      !timed_programs(*most_by(Measure::WholeRun), Measure::WholeRun).empty())
    standing.measure = Measure::WholeRun;
  standing.leader = most_by(standing.measure);
}

Outcome outcome_where(Leads leads, const auto& holds) {
  std::erase_if(leads, [&](const auto& each) { return !holds(each.first, each.second); });
  return outcome_of(leads);
}

Rival rival_of(const Standing& standing, const Entrant& other) {
  const Entrant& leader = *standing.leader;
  Rival rival = {&other};
  for (const Measure measure : kMeasures)
    rival.outcomes[measure] = outcome_of(rival.leads[measure] = leads_of(leader, other, measure));
  if (leader.price > 0 && other.price > 0 && !is_same_device(leader, other))
    rival.for_price = rival.outcomes[standing.measure].times(other.price / leader.price);
  const Leads& leads = rival.leads[standing.measure];
  rival.on_short = outcome_where(leads, [](auto&, const Lead& lead) { return lead.is_short; });
  if (rival.on_short.programs > 0)
    rival.on_long = outcome_where(leads, [](auto&, const Lead& lead) { return !lead.is_short; });
  return rival;
}

void add_common_ground(Standing& standing) {
  const auto is_common = [&](const Task& task, const Lead& /*lead*/) {
    return std::ranges::all_of(standing.rivals, [&](const Rival& each) {
      return each.leads.at(standing.measure).contains(task);
    });
  };
  const bool has_gaps = std::ranges::any_of(standing.rivals, [&](const Rival& rival) {
    return std::ranges::any_of(rival.leads.at(standing.measure), [&](const auto& each) {
      return !is_common(each.first, each.second);
    });
  });
  if (!has_gaps) return;
  for (Rival& rival : standing.rivals)
    rival.on_common = outcome_where(rival.leads.at(standing.measure), is_common);
}

} // namespace

std::set<std::string> timed_programs(const Entrant& entrant, Measure measure) {
  std::set<std::string> programs;
  for (const auto& [task, attempt] : entrant.attempts)
    if (!readings_of(attempt, measure).empty()) programs.insert(task.workload);
  return programs;
}

Standing standing_of(std::span<const Entrant> entrants) {
  Standing standing;
  Field all;
  for (const Entrant& each : entrants) {
    if (!each.competes || each.attempts.empty()) continue;
    all.push_back(&each);
    for (const auto& [task, attempt] : each.attempts) {
      if (attempt.is_program || attempt.rows[0]->role == Role::Kernel)
        standing.programs.insert(task.workload);
      standing.has_programs |= attempt.is_program;
    }
  }
  if (all.empty()) return standing;

  Field field = one_for_each_device(all);
  standing.is_one_device = field.size() == 1;
  if (standing.is_one_device) field = all;
  standing.leader = winner_of(field, Measure::Kernels);
  if (!standing.leader && (standing.leader = winner_of(field, Measure::WholeRun)))
    standing.measure = Measure::WholeRun;
  if (!standing.leader) choose_most_timed(field, standing);

  for (const Entrant* each : all)
    if (each != standing.leader)
      standing.rivals.emplace_back(rival_of(standing, *each)).is_in_verdict =
          std::ranges::count(field, each) > 0;
  const auto rank = [&](const Rival& rival) {
    const Outcome& outcome = rival.outcomes.at(standing.measure);
    return std::tuple(!rival.is_in_verdict, outcome.programs == 0, outcome.speed.value);
  };
  std::stable_sort(standing.rivals.begin(), standing.rivals.end(),
                   [&](const Rival& one, const Rival& other) { return rank(one) < rank(other); });
  add_common_ground(standing);
  return standing;
}

} // namespace cuport::bench
