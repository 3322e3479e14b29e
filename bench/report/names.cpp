#include "bench/report/names.h"

#include "bench/report/words.h"

#include <algorithm>
#include <set>

namespace cuport::bench {
namespace {

constexpr std::string_view kPocl = "Portable Computing Language";

std::string without_marks(std::string text) {
  for (const std::string_view mark : {"(R)", "(TM)"})
    for (std::size_t at = 0; (at = text.find(mark)) != std::string::npos;)
      text.erase(at, mark.size());
  return text;
}

std::string model_of(const Entrant& entrant) {
  const Device& device = entrant.side.device;
  std::string name = without_marks(device.name);
  // PoCL puts its own choices first: "pthread-skylake-avx512-Intel Xeon".
  const std::size_t start = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_");
  if (device.platform == kPocl && start != std::string::npos && start > 0 && name[start - 1] == '-')
    name.erase(0, start);
  if (!name.empty()) return name;
  return entrant.side.api == "cpu" ? "CPU" : entrant.files[0]->name;
}

std::string api_of(const Entrant& entrant, bool has_cuda) {
  const Side& side = entrant.side;
  if (side.api == "cpu") return " with host code";
  if (side.api == "cuda") return " under CUDA";
  if (side.device.kind == "cpu" && !side.device.platform.empty())
    return " under " +
           (side.device.platform == kPocl ? "PoCL" : without_marks(side.device.platform));
  return has_cuda ? " under OpenCL" : "";
}

std::string titled(const Entrant& entrant, bool has_cuda, const std::vector<std::string>& details) {
  const std::string text = joined(details);
  return model_of(entrant) + api_of(entrant, has_cuda) + (text.empty() ? "" : " (" + text + ")");
}

} // namespace

void give_names(std::vector<Entrant>& entrants) {
  using Detail = std::string (*)(const Entrant&);
  constexpr Detail kDetails[] = {
      [](const Entrant& of) { return first_few(of.hosts()); },
      [](const Entrant& of) { return joined(of.settings()); },
      [](const Entrant& of) { return of.side.device.platform; },
      [](const Entrant& of) { return of.side.device.pci; },
      [](const Entrant& of) { return std::string(of.side.id == of.side.api ? "" : "again"); },
      [](const Entrant& of) { return of.files[0]->name; },
      [](const Entrant& of) { return of.side.id; }};

  const bool has_cuda =
      std::ranges::any_of(entrants, [](const Entrant& each) { return each.side.api == "cuda"; });
  std::map<const Entrant*, std::vector<std::string>> details;
  for (Entrant& each : entrants) each.name = titled(each, has_cuda, {});

  for (const Detail detail : kDetails) {
    std::map<std::string, std::set<std::string>> among_namesakes;
    for (const Entrant& each : entrants) among_namesakes[each.name].insert(detail(each));
    for (Entrant& each : entrants) {
      if (among_namesakes[each.name].size() < 2) continue;
      details[&each].push_back(detail(each));
      each.name = titled(each, has_cuda, details[&each]);
    }
  }
}

} // namespace cuport::bench
