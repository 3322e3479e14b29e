// A suite as its file describes it, with the defaults and the axes worked out. docs/suite.md has
// the keys.
#pragma once

#include "bench/results/results.h"

#include <filesystem>
#include <stdexcept>

namespace cuport::suite {

using bench::Pairs;
using Words = std::vector<std::string>;

using Axes = std::vector<std::pair<std::string, Words>>;

// "heat size=1024"
inline std::string title_of(const std::string& name, const Pairs& problem) {
  std::string text = name;
  for (const auto& [axis, value] : problem) text += " " + axis + "=" + value;
  return text;
}

// All that decides what is built.
struct Recipe {
  std::string command; // For the shell. With sources it is made from them.
  Words flags;         // Quoted for the shell.
  Words sources, needs;
  std::string arch; // "native", "keep", or one of nvcc's.
  Pairs environment;
  bool uses_cuda = true;
  bool verifies = true;
  double seconds = 0;

  bool operator==(const Recipe&) const = default;
};

// A program at one point of its axes.
struct Case {
  std::string name;
  Pairs problem;
  std::filesystem::path folder; // Absolute, with no link in it.
  std::string skip;             // Why it is not to be run.
  Recipe recipe;

  std::string run; // For the shell.
  std::string executable;
  int status = 0;
  std::string expect, reject;
  Pairs clocks;     // The name of each, and its pattern.
  std::string unit; // Of their numbers, if the output does not say.
  bench::Work work;
  std::optional<double> rtol;
  double atol = 0;
  double seconds = 0;
  double verify_seconds = 0; // Zero if the file does not say.

  std::string title() const { return title_of(name, problem); }
};

// The message starts with the file and the line, and ends with a remedy.
struct BadSuite : std::runtime_error {
  using std::runtime_error::runtime_error;
};

} // namespace cuport::suite
