#include "bench/suite/file/entry.h"

#include "bench/results/text.h"
#include "bench/suite/file/placeholders.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace cuport::suite {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at)
      diagonal = std::exchange(
          row[at], std::min({row[at] + 1, row[at - 1] + 1, diagonal + (letter != to[at - 1])}));
  }
  return row.back();
}

std::string text_of(const toml::node& node, const std::string& key) {
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* real = node.as_floating_point()) {
    // Programs read "1e+06" with atoi as 1.
    char digits[400];
    return {digits,
            std::to_chars(digits, std::end(digits), real->get(), std::chars_format::fixed).ptr};
  }
  if (!node.is_string())
    fail_at(node.source(), "a value of '" + key + "' is a number or text; put it in quotes");
  const std::string& text = node.as_string()->get();
  if (text.find('\0') != text.npos)
    fail_at(node.source(), "no command can hold the zero byte in '" + key + "'; take it out");
  return text;
}

const toml::table& table_in(const toml::node& node, const std::string& key, const char* example) {
  if (!node.is_table())
    fail_at(node.source(), "'" + key + "' is a table; write " + key + " = { " + example + " }");
  return *node.as_table();
}

template <class Value>
void put(std::vector<std::pair<std::string, Value>>& pairs, const std::string& name, Value value) {
  std::erase_if(pairs, [&](const auto& pair) { return pair.first == name; });
  pairs.emplace_back(name, std::move(value));
}

} // namespace

void fail_at(const toml::source_region& place, const std::string& problem) {
  throw BadSuite((place.path ? *place.path : "") + ":" +
                 std::to_string(std::max<toml::source_index>(place.begin.line, 1)) + ": " +
                 bench::plain(problem));
}

void check_keys(const toml::table& table, const Words& known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(known, key.str()) > 0) continue;
    const std::string name(key.str().substr(0, 60));
    const auto distance = [&](const std::string& each) { return edit_distance(name, each); };
    const std::string& nearest = *std::ranges::min_element(known, {}, distance);
    fail_at(key.source(),
            "unknown key '" + name + "'; " +
                (distance(nearest) <= 2 ? "did you mean '" + nearest + "'?"
                                        : "the keys here are " + bench::joined(known)));
  }
}

Pairs pairs_in(const toml::node& node, const std::string& key) {
  Pairs all;
  for (const auto& [name, value] : table_in(node, key, R"(name = "...")"))
    all.emplace_back(name.str(), text_of(value, key));
  return all;
}

const toml::node* Entry::find(const std::string& key) const {
  const toml::node* const node = own_.get(key);
  return node ? node : defaults_.get(key);
}

std::vector<const toml::node*> Entry::both(const std::string& key) const {
  std::vector<const toml::node*> nodes = {defaults_.get(key), own_.get(key)};
  std::erase(nodes, nullptr);
  return nodes;
}

void Entry::fail(const std::string& key, const std::string& problem) const {
  const toml::node* const node = find(key);
  const bool is_inherited = node && !own_.contains(key);
  fail_at(node ? node->source() : own_.source(),
          problem + (is_inherited ? " (for the program of line " +
                                        std::to_string(own_.source().begin.line) + ")"
                                  : ""));
}

std::string Entry::text(const std::string& key, const std::string& otherwise) const {
  const toml::node* const node = find(key);
  if (node && !node->is_string()) fail(key, "'" + key + "' is text; write " + key + " = \"...\"");
  return node ? text_of(*node, key) : otherwise;
}

bool Entry::flag(const std::string& key, bool otherwise) const {
  const toml::node* const node = find(key);
  if (node && !node->is_boolean()) fail(key, "'" + key + "' is true or false, with no quotes");
  return node ? node->as_boolean()->get() : otherwise;
}

std::optional<double> Entry::number(const std::string& key) const {
  const toml::node* const node = find(key);
  if (!node) return std::nullopt;
  const double value = node->is_number() ? node->value_or(-1.0) : -1;
  if (!std::isfinite(value) || value < 0)
    fail(key, "'" + key + "' is a number, 0 or more; write it with no quotes and no unit");
  return value;
}

Words Entry::list(const std::string& key, bool adds) const {
  Words all;
  for (const toml::node* node : adds ? both(key) : std::vector{find(key)}) {
    if (!node) continue;
    if (!node->is_array())
      fail_at(node->source(), "'" + key + "' is a list; write " + key + R"( = ["...", "..."])");
    for (const toml::node& element : *node->as_array()) all.push_back(text_of(element, key));
  }
  return all;
}

Pairs Entry::table(const std::string& key) const {
  Pairs all;
  for (const toml::node* node : both(key))
    for (const auto& [name, value] : pairs_in(*node, key)) put(all, name, value);
  return all;
}

Axes Entry::axes() const {
  Axes all;
  for (const toml::node* node : both("axes")) {
    for (const auto& [key, given] : table_in(*node, "axes", "size = [1024, 4096]")) {
      const std::string name(key.str());
      if (!is_name(name) || name == "nvcc" || name == "cuda" || name == "name")
        fail_at(key.source(), "an axis cannot be called '" + name +
                                  "'; use letters, digits and _, and not name, nvcc or cuda");
      Words values;
      if (!given.is_array()) values.push_back(text_of(given, name));
      if (given.is_array())
        for (const toml::node& element : *given.as_array())
          values.push_back(text_of(element, name));
      Words sorted = values;
      std::ranges::sort(sorted);
      if (values.empty())
        fail_at(given.source(), "the axis '" + name + "' is empty; give it a value");
      if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end())
        fail_at(given.source(), "the axis '" + name + "' has '" + *twice + "' twice; take one out");
      put(all, name, std::move(values));
    }
  }
  // As results are read.
  std::ranges::sort(all, {}, [](const auto& axis) {
    return std::pair(axis.first != "size", std::string_view(axis.first));
  });
  return all;
}

} // namespace cuport::suite
