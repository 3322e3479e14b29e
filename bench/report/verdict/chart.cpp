#include "bench/report/verdict/chart.h"

#include "bench/report/words.h"

#include <algorithm>

namespace cuport::bench {
namespace {

using Tasks = std::vector<const Task*>;

ChartRow lead_row(const Standing& standing, Measure measure, const Tasks& tasks) {
  ChartRow row = {tasks[0]->workload};
  const auto add_labels = [&](const Entrant& entrant, const Task& task) {
    for (const std::string& label : labels_of(entrant.attempts.at(task)))
      row.labels.insert(entrant.name + ": " + label);
  };
  for (const Rival& rival : standing.rivals) {
    const Leads& leads = rival.leads.at(measure);
    MeanRatio mean;
    for (const Task* task : tasks) {
      if (!leads.contains(*task)) continue;
      mean.add(leads.at(*task).ratio);
      add_labels(*standing.leader, *task);
      add_labels(*rival.entrant, *task);
    }
    row.leads.push_back(mean.mean());
  }
  return row;
}

void add_lead_rows(const Standing& standing, Measure measure, std::vector<ChartRow>& rows,
                   std::set<std::string>& missing) {
  std::map<std::string, std::map<std::vector<bool>, Tasks>> programs;
  for (const auto& [task, attempt] : standing.leader->attempts) {
    std::vector<bool> present;
    for (const Rival& rival : standing.rivals)
      present.push_back(rival.leads.at(measure).contains(task));
    if (std::ranges::count(present, true) > 0) programs[task.workload][present].push_back(&task);
  }
  for (const auto& [program, parts] : programs) {
    missing.erase(program);
    for (const auto& [present, tasks] : parts) {
      ChartRow& row = rows.emplace_back(lead_row(standing, measure, tasks));
      if (parts.size() > 1)
        row.title +=
            ", " + (tasks.size() == 1 ? tasks[0]->particulars() : counted(tasks.size(), "case"));
    }
  }
}

// A mean of times over different problems would mean nothing, so each has its row.
void add_time_rows(const Entrant& entrant, Measure measure, std::vector<ChartRow>& rows,
                   std::set<std::string>& missing) {
  for (const auto& [task, attempt] : entrant.attempts) {
    if (!attempt.is_program) missing.erase(task.workload);
    if (!attempt.is_program || measure == Measure::Energy) continue;
    const std::map<std::string, Timing> readings = readings_of(attempt, measure);
    for (const auto& [clock, time] : readings) {
      const std::vector title = {task.workload, task.particulars(),
                                 readings.size() > 1 ? clock : ""};
      rows.push_back({joined(title), {}, time.median, labels_of(attempt)});
      missing.erase(task.workload);
    }
  }
}

// By the closest rival, and then by the next for the rows that it lacks.
std::pair<std::ptrdiff_t, double> position_of(const ChartRow& row) {
  const auto first = std::ranges::find_if(row.leads, [](const Ratio& it) { return it.speed > 0; });
  return {first - row.leads.begin(), first == row.leads.end() ? -row.seconds : -first->speed};
}

} // namespace

std::vector<ChartRow> chart_of(const Standing& standing, Measure measure) {
  std::vector<ChartRow> rows;
  if (!standing.leader) return rows;
  std::set<std::string> missing = standing.programs;
  if (standing.rivals.empty())
    add_time_rows(*standing.leader, measure, rows, missing);
  else
    add_lead_rows(standing, measure, rows, missing);
  if (rows.empty()) return rows;
  std::stable_sort(rows.begin(), rows.end(), [](const ChartRow& one, const ChartRow& other) {
    return position_of(one) < position_of(other);
  });
  for (const std::string& program : missing)
    rows.push_back({program, std::vector<Ratio>(standing.rivals.size())});
  return rows;
}

} // namespace cuport::bench
