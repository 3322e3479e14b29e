// Looks in what a program has printed, by RE2's patterns, whose time grows only with the text.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace cuport::suite {

// Both throw std::invalid_argument, with a remedy.
void check_pattern(const std::string& pattern);
void check_clock_pattern(const std::string& pattern);

// The line in which the first match starts.
std::optional<std::string> line_matching(const std::string& pattern, std::string_view text);

// Zero for a word that is no unit of time.
double seconds_in(std::string_view unit);

// The seconds that all matches add up to. A group called `name` parts them into clocks, and without
// one they are under "". If `unit` is empty, it is the word after each number. Throws
// std::invalid_argument if a match has no number or no unit.
std::map<std::string, double> read_clocks(const std::string& pattern, const std::string& unit,
                                          std::string_view text);

} // namespace cuport::suite
