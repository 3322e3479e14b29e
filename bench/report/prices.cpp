#include "bench/report/prices.h"

#include "bench/report/words.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>
#include <stdexcept>

namespace cuport::bench {
namespace {

// " nvidia h100 80gb ", so that whole words can be looked for.
std::string spaced_words(const std::string& text) {
  std::string words = " ";
  for (const unsigned char each : text + ' ') {
    if (std::isalnum(each) || each > 127)
      words += static_cast<char>(std::tolower(each));
    else if (words.back() != ' ')
      words += ' ';
  }
  return words;
}

// Higher is closer, and zero is no fit: "A10" means an A100 only where there is no A10.
int fit_of(const std::string& name, const Entrant& entrant) {
  const std::string wanted = spaced_words(name), model = spaced_words(entrant.side.device.name);
  const std::string known = spaced_words(entrant.name) + model;
  if (wanted == " ") return 0;
  if (wanted == model || wanted == spaced_words(entrant.name)) return 4;
  if (known.find(wanted) != std::string::npos) return 3;
  for (const File* file : entrant.files)
    if (name == file->name || name == file->name + ".json" || name == file->results.host) return 2;
  return known.find(wanted.substr(1, wanted.size() - 2)) != std::string::npos ? 1 : 0;
}

void set_price(const std::string& given, std::vector<Entrant>& entrants) {
  const auto refuse = [&](const std::string& why) {
    throw std::runtime_error(printable("--price " + given + ": " + why));
  };
  const std::size_t equals = given.rfind('=');
  const char* const end = given.data() + given.size();
  double price = 0;
  if (equals == std::string::npos || std::from_chars(&given[equals] + 1, end, price).ptr != end ||
      !(price > 1e-12 && price < 1e15))
    refuse("expected a device and a plain number above zero, as in H100=25000");

  std::map<int, std::vector<const Entrant*>> by_fit;
  std::vector<std::string> all, names;
  for (const Entrant& each : entrants) {
    if (!each.competes) continue;
    all.push_back("'" + each.name + "'");
    if (const int fit = fit_of(given.substr(0, equals), each)) by_fit[fit].push_back(&each);
  }
  if (by_fit.empty())
    refuse("no device has that name" + (all.empty() ? "" : "; there are " + joined(all)));
  const std::vector<const Entrant*>& meant = by_fit.rbegin()->second;
  std::set<std::string> models;
  for (const Entrant* each : meant) {
    models.insert(each->side.device.name);
    names.push_back("'" + each->name + "'");
  }
  if (models.size() > 1) refuse("that fits " + joined(names) + "; give more of the name");
  for (Entrant& each : entrants)
    if (std::ranges::any_of(meant, [&](auto* one) { return is_same_device(*one, each); }))
      each.price = price;
}

} // namespace

void set_prices(std::span<const std::string> prices, std::vector<Entrant>& entrants) {
  for (const std::string& price : prices) set_price(price, entrants);
}

} // namespace cuport::bench
