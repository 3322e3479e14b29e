// The standing in words, for the top of the page and for the terminal.
#pragma once

#include "bench/report/verdict/left_out.h"

namespace cuport::bench {

// "2.31", "48.2", or "1.003" where two places would hide which side of 1 it is on.
std::string speed_text(double speed);

std::string interval_text(const Estimate& speed); // "1.90 to 2.81"

// A stretch of a sentence. The page sets each kind in a type of its own.
struct Phrase {
  enum class Kind : std::uint8_t { Plain, Finding, Grounds, Break };
  std::string text;
  Kind kind = Kind::Plain;
};
using Phrases = std::vector<Phrase>;

// One sentence: which device is faster, by how much, how surely, and on how many programs.
Phrases verdict_of(const Merged& merged, const Standing& standing);

// Whole sentences on what the verdict rests on.
std::vector<std::string> caveats_of(const Merged& merged, const Standing& standing);

// A line for each of the first few groups.
std::string left_out_text(std::span<const LeftOutGroup> groups);

} // namespace cuport::bench
