#include "bench/suite/file/patterns.h"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>
#include <vector>

namespace cuport::suite {
namespace {

// ^ and $ are the ends of a line.
const RE2& compiled(const std::string& pattern) {
  static std::map<std::string, RE2> known;
  return known.try_emplace(pattern, "(?m)" + pattern, RE2::Quiet).first->second;
}

re2::StringPiece piece_of(std::string_view text) { return {text.data(), text.size()}; }

int name_group(const RE2& pattern) {
  const auto found = pattern.NamedCapturingGroups().find("name");
  return found == pattern.NamedCapturingGroups().end() ? 0 : found->second;
}

// "1.5 ms", "1.5ms" and "1.5 (ms)".
double unit_after(std::string_view rest) {
  static const RE2 word(R"([ \t]*[(\[]?(\pL+))");
  re2::StringPiece input = piece_of(rest);
  std::string unit;
  return RE2::Consume(&input, word, &unit) ? seconds_in(unit) : 0;
}

} // namespace

void check_pattern(const std::string& pattern) {
  if (const RE2& parsed = compiled(pattern); !parsed.ok()) {
    const std::string& error = parsed.error();
    throw std::invalid_argument("this is no pattern (" + error.substr(0, error.find(": (?m)")) +
                                "); put a backslash before a sign that stands for itself");
  }
}

void check_clock_pattern(const std::string& pattern) {
  check_pattern(pattern);
  const RE2& parsed = compiled(pattern);
  if (parsed.NumberOfCapturingGroups() != (name_group(parsed) ? 2 : 1))
    throw std::invalid_argument("it needs one group, around the number, as in 'took ([0-9.]+) ms'; "
                                "write (?:...) for any other");
}

std::optional<std::string> line_matching(const std::string& pattern, std::string_view text) {
  re2::StringPiece match;
  if (!compiled(pattern).Match(piece_of(text), 0, text.size(), RE2::UNANCHORED, &match, 1))
    return std::nullopt;
  const auto at = static_cast<std::size_t>(match.data() - text.data());
  const std::size_t start = text.substr(0, at).rfind('\n') + 1;
  constexpr std::size_t kLongest = 300;
  return std::string(text.substr(start, std::min(text.find('\n', at) - start, kLongest)));
}

double seconds_in(std::string_view unit) {
  static const std::map<std::string, double> kUnits = {{"s", 1},
                                                       {"sec", 1},
                                                       {"second", 1},
                                                       {"ms", 1e-3},
                                                       {"msec", 1e-3},
                                                       {"millisecond", 1e-3},
                                                       {"us", 1e-6},
                                                       {"µs", 1e-6},
                                                       {"μs", 1e-6},
                                                       {"usec", 1e-6},
                                                       {"microsecond", 1e-6},
                                                       {"ns", 1e-9},
                                                       {"nsec", 1e-9},
                                                       {"nanosecond", 1e-9}};
  std::string word(unit);
  for (char& letter : word)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  if (word.size() > 3 && word.ends_with('s')) word.pop_back();
  const auto found = kUnits.find(word);
  return found == kUnits.end() ? 0 : found->second;
}

std::map<std::string, double> read_clocks(const std::string& pattern, const std::string& unit,
                                          std::string_view text) {
  const RE2& parsed = compiled(pattern);
  const int name = name_group(parsed);
  std::vector<re2::StringPiece> groups(name ? 3 : 2);
  std::map<std::string, double> clocks;
  for (std::size_t at = 0;
       at < text.size() && parsed.Match(piece_of(text), at, text.size(), RE2::UNANCHORED,
                                        groups.data(), static_cast<int>(groups.size()));) {
    at = groups[0].end() - text.data() + (groups[0].empty() ? 1 : 0);
    const re2::StringPiece digits = groups[name == 1 ? 2 : 1];
    const std::string shown = "'" + groups[0].substr(0, 80).as_string() + "'";
    double number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc() || end != digits.end() || !std::isfinite(number) || number < 0)
      throw std::invalid_argument(shown + " holds no number where the pattern has its group");
    const double seconds =
        unit.empty() ? unit_after(text.substr(end - text.data())) : seconds_in(unit);
    if (seconds == 0)
      throw std::invalid_argument("no unit follows the number in " + shown + "; set time_unit");
    clocks[name ? groups[name].as_string() : ""] += number * seconds;
  }
  return clocks;
}

} // namespace cuport::suite
