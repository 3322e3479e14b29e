#include "bench/report/page.h"

#include "bench/report/embedded.h"
#include "bench/report/fleets.h"
#include "bench/results/json.h"

#include <nlohmann/json.hpp>

#include <set>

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

// A fleet is drawn by a few of its cards.
std::vector<const File*> drawn_files(std::span<const File> files, std::span<const Fleet> fleets) {
  std::map<const File*, const Fleet*> fleet_of;
  for (const Fleet& fleet : fleets)
    for (const Card& card : fleet.cards) fleet_of[card.file] = &fleet;
  std::vector<const File*> drawn;
  std::set<const Fleet*> done;
  for (const File& file : files) {
    const auto member = fleet_of.find(&file);
    if (member == fleet_of.end())
      drawn.push_back(&file);
    else if (done.insert(member->second).second)
      for (const File* card : member->second->shown()) drawn.push_back(card);
  }
  return drawn;
}

// Every device side against the first.
Json side_by_side(const std::vector<const File*>& files) {
  Json columns = Json::array();
  const Results* base_results = nullptr;
  const Side* base = nullptr;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const Results& results = files[index]->results;
    for (const Side& side : results.sides) {
      if (side.api == "cpu" || !side.skipped.empty()) continue;
      if (!base) std::tie(base_results, base) = std::pair(&results, &side);
      const WorkloadRatios ratios = compare_sides(results, side, *base_results, *base);
      Json workloads = Json::array();
      for (const auto& [name, each] : ratios.workloads)
        workloads.push_back(
            {{"name", name}, {"count", each.count()}, {"ratio", json_of(each.mean())}});
      columns.push_back({{"file", index},
                         {"side", side.id},
                         {"overall", json_of(ratios.overall().mean())},
                         {"workloads", std::move(workloads)}});
    }
  }
  return columns;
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

Report make_report(std::span<const File> files) {
  const std::vector<Fleet> fleets = fleets_of(files);
  Report report{.warnings = fleet_findings(files, fleets)};
  for (std::string& warning : warnings_of(files)) report.warnings.push_back(std::move(warning));

  const std::vector<const File*> drawn = drawn_files(files, fleets);
  Json data = {{"warnings", report.warnings},
               {"files", Json::array()},
               {"fleets", Json::array()},
               {"side_by_side", side_by_side(drawn)}};
  for (const File* file : drawn)
    data["files"].push_back(
        {{"name", file->name}, {"results", Json::parse(to_json(file->results))}});
  for (const Fleet& fleet : fleets) data["fleets"].push_back(json_of(fleet));

  report.html = fill(embedded::kPage, {{"style", embedded::kStyle},
                                       {"chart", embedded::kChartJs},
                                       {"scripts", embedded::kScripts},
                                       {"data", as_script_text(data)}});
  return report;
}

} // namespace cuport::bench
