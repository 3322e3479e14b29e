// Numbers and lines as the tables for a terminal show them.
#pragma once

#include "bench/results/results.h"

namespace cuport::bench {

constexpr std::size_t kLineWidth = 100;

std::string fixed(double value, int places);
std::string figure(double value);     // Three digits or more.
std::string duration(double seconds); // "1.25 ms"

// Names come from users' files and from drivers, and must not steer the terminal.
std::string plain(std::string text);

// These add at least one space.
std::string left(const std::string& text, std::size_t width);
std::string right(const std::string& text, std::size_t width);

std::string line(const std::string& text);
// Breaks `text` at spaces, with later lines under its start.
std::string wrapped(std::string start, std::string text);

// With commas between those that are not empty.
std::string joined(const std::vector<std::string>& parts);
std::string words(const Pairs& pairs, const char* between = " ");

} // namespace cuport::bench
