#include "bench/report/page.h"

#include "bench/report/embedded.h"
#include "bench/report/verdict/chart.h"
#include "bench/report/verdict/verdict.h"
#include "bench/report/words.h"
#include "bench/results/json.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cuport::bench {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Ratio& ratio) {
  return {{"speed", ratio.speed}, {"noise", ratio.noise}, {"within_noise", ratio.within_noise}};
}

Json json_of(const Fleet& fleet) {
  Json cards = Json::array();
  for (const Card& card : fleet.cards) {
    cards.push_back({{"file", card.file->name},
                     {"place", card.place},
                     {"verdict", name_of(card.verdict)},
                     {"overall", json_of(card.overall)},
                     {"at_worst", json_of(card.at_worst)},
                     {"worst_workload", card.worst_workload},
                     {"throttle", card.throttle}});
  }
  return {{"device", fleet.device}, {"cards", std::move(cards)}};
}

Json json_of(const Outcome& outcome) {
  if (outcome.programs == 0) return nullptr;
  Json cell = {{"speed", speed_text(outcome.speed.value)},
               {"programs", outcome.programs},
               {"is_clear", outcome.is_clear}};
  if (outcome.programs > 1) cell["interval"] = interval_text(outcome.speed);
  return cell;
}

// A line for each way to compare, with a cell for each rival.
Json outcome_lines(const Standing& standing) {
  Json lines = Json::array();
  const auto add = [&](const std::string& title, bool is_part, const auto& outcome_of) {
    Json cells = Json::array();
    for (const Rival& rival : standing.rivals) cells.push_back(json_of(outcome_of(rival)));
    if (std::ranges::any_of(cells, [](const Json& cell) { return !cell.is_null(); }))
      lines.push_back({{"title", title}, {"is_part", is_part}, {"cells", std::move(cells)}});
  };
  for (const Measure measure : kMeasures) {
    add(title_of(measure), false, [&](const Rival& of) { return of.outcomes.at(measure); });
    if (measure != standing.measure) continue;
    add("only what every device ran", true, std::mem_fn(&Rival::on_common));
    add("only short kernels", true, std::mem_fn(&Rival::on_short));
    add("without short kernels", true, std::mem_fn(&Rival::on_long));
  }
  add("For the price", false, std::mem_fn(&Rival::for_price));
  return lines;
}

Json charts_of(const Standing& standing) {
  Json charts = Json::array();
  for (const Measure measure : kMeasures) {
    Json rows = Json::array();
    for (const ChartRow& row : chart_of(standing, measure)) {
      Json leads = Json::array();
      for (const Ratio& lead : row.leads) leads.push_back(json_of(lead));
      rows.push_back({{"title", row.title},
                      {"leads", std::move(leads)},
                      {"seconds", row.seconds},
                      {"labels", row.labels}});
    }
    if (!rows.empty()) charts.push_back({{"title", title_of(measure)}, {"rows", std::move(rows)}});
  }
  return charts;
}

Json json_of(const Standing& standing, const Merged& merged) {
  const auto index_of = [&](const Entrant* each) { return each - merged.entrants.data(); };
  Json rivals = Json::array();
  for (const Rival& rival : standing.rivals) rivals.push_back(index_of(rival.entrant));
  return {{"leader", standing.leader ? Json(index_of(standing.leader)) : Json()},
          {"rivals", std::move(rivals)},
          {"noun", standing.noun()},
          {"lines", outcome_lines(standing)},
          {"charts", charts_of(standing)}};
}

Json json_of(const LeftOutGroup& group) {
  Json items = Json::array();
  for (const LeftOut& each : group) items.push_back({{"what", each.what}, {"detail", each.detail}});
  return {{"device", group[0].device},
          {"reason", group[0].reason},
          {"subjects", subjects_of(group)},
          {"items", std::move(items)}};
}

Json json_of(const Phrase& phrase) {
  constexpr const char* kKinds[] = {"plain", "finding", "grounds", "break"};
  return {{"text", phrase.text}, {"kind", kKinds[static_cast<std::size_t>(phrase.kind)]}};
}

Json json_of(const Checked& checked) {
  return {{"file", checked.file},
          {"program", checked.program},
          {"device", checked.device},
          {"verification", name_of(checked.verification)},
          {"reason", checked.reason}};
}

Json json_of(const Entrant& entrant) {
  const Json file = Json::parse(to_json({.sides = {entrant.side}}));
  return {{"name", entrant.name},
          {"hosts", entrant.hosts()},
          {"price", entrant.price},
          {"side", file.at("sides").at(0)}};
}

// With the entrant that each of its sides belongs to.
Json json_of(const File& file, const Merged& merged) {
  Json owners = Json::array();
  for (const Side& side : file.results.sides) {
    const auto owner = std::ranges::find_if(merged.entrants, [&](const Entrant& each) {
      return std::ranges::count(each.sides, &side) > 0;
    });
    owners.push_back(owner == merged.entrants.end() ? Json()
                                                    : Json(owner - merged.entrants.begin()));
  }
  return {{"name", file.name},
          {"owners", std::move(owners)},
          {"results", Json::parse(to_json(file.results))}};
}

Json array_of(const auto& items) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(json_of(item));
  return array;
}

// With no '<' in it, nothing can end the script element that holds it.
std::string as_script_text(const Json& json) {
  std::string text;
  for (const char each : json.dump(-1, ' ', true, Json::error_handler_t::replace))
    text += each == '<' ? std::string_view("\\u003c") : std::string_view(&each, 1);
  return text;
}

// Puts each part in place of its {{name}}. What has been put in is not looked at again.
std::string fill(std::string_view page, const std::map<std::string_view, std::string_view>& parts) {
  std::string filled;
  for (std::size_t open = 0; (open = page.find("{{")) != std::string_view::npos;) {
    const std::size_t close = page.find("}}", open);
    filled.append(page.substr(0, open)).append(parts.at(page.substr(open + 2, close - open - 2)));
    page.remove_prefix(close + 2);
  }
  return filled.append(page);
}

} // namespace

Report make_report(const Merged& merged) {
  Report report{.warnings = fleet_findings(merged.files, merged.fleets)};
  for (std::string& warning : warnings_of(merged.files))
    report.warnings.push_back(std::move(warning));

  const Standing standing = standing_of(merged.entrants);
  const Phrases verdict = verdict_of(merged, standing);
  const std::vector<std::string> caveats = caveats_of(merged, standing);
  const std::vector<LeftOutGroup> left_out = left_out_of(merged, standing);
  for (const Phrase& phrase : verdict) report.summary += printable(phrase.text);
  report.summary += '\n';
  for (const std::string& caveat : caveats) report.summary += printable(caveat) + '\n';
  report.summary += left_out_text(left_out);

  Json data = {{"verdict", array_of(verdict)},
               {"caveats", caveats},
               {"warnings", report.warnings},
               {"standing", json_of(standing, merged)},
               {"left_out", array_of(left_out)},
               {"checked", array_of(merged.checked)},
               {"entrants", array_of(merged.entrants)},
               {"fleets", array_of(merged.fleets)},
               {"files", Json::array()}};
  for (const File* file : merged.drawn) data["files"].push_back(json_of(*file, merged));

  report.html = fill(embedded::kPage, {{"style", embedded::kStyle},
                                       {"chart", embedded::kChartJs},
                                       {"scripts", embedded::kScripts},
                                       {"data", as_script_text(data)}});
  return report;
}

} // namespace cuport::bench
