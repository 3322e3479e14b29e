// Pieces of sentences and cells.
#pragma once

#include "bench/results/text.h"

namespace cuport::bench {

// With a space for each control character, which a terminal would obey.
inline std::string printable(std::string text) {
  for (char& each : text)
    if (static_cast<unsigned char>(each) < ' ' || each == '\x7f') each = ' ';
  return text;
}

// "size=1024, type=float"
inline std::string joined(const Pairs& pairs) { return words(pairs, "="); }

// "1 program", "3 programs"
inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

// "a, b, c and 7 more"
inline std::string first_few(std::vector<std::string> words) {
  constexpr std::size_t kShown = 4;
  if (words.size() <= kShown + 1) return joined(words);
  const std::size_t rest = words.size() - kShown;
  words.resize(kShown);
  return joined(words) + " and " + std::to_string(rest) + " more";
}

} // namespace cuport::bench
