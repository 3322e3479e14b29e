// What comparing one launch has shown.
#pragma once

#include "verify/recording/recording.h"

#include <cstdint>
#include <string>
#include <vector>

namespace cuport::compare {

struct Example {
  std::string element; // "particles[3].x"
  std::int64_t index = 0;
  std::uint64_t byte_offset = 0; // In the allocation.
  std::string type, expected, got;
};

// The values that differ behind one pointer, or in one variable.
struct Difference {
  std::string parameter;
  std::uint64_t count = 0;
  std::uint64_t written = 0;    // The values there that either side changed.
  std::uint64_t not_finite = 0; // Of `count`: a NaN or an infinity on one side.
  std::uint64_t unwritten = 0;  // Of `count`: only the reference changed them.
  std::uint64_t unwanted = 0;   // Of `count`: only the translation did.
  Example first, worst;
  std::vector<std::string> notes;
};

// A field whose values depend on the order of threads, or on the clock.
struct Dependence {
  std::string parameter;
  std::string field;
  std::vector<std::string> evidence;
  bool is_permutation = false; // The translation left the same values, in another order.
  std::uint64_t not_compared = 0;
  bool is_contested = false; // Each place was seen to hold a value that some thread stores there.
};

// Two lines by which different threads reach one place, with nothing that puts them in order.
struct Race {
  recording::RaceKind kind = recording::RaceKind::Stores;
  recording::RaceScope scope = recording::RaceScope::Grid;
  std::string array; // May be empty in shared memory.
  bool is_shared = false;
  std::string store, other;
  bool changes_results = false; // On this device.
  std::vector<std::string> evidence;

  std::string remedy() const;
};

// Merges it with one between the same lines.
void add_race(std::vector<Race>& races, Race race);

// Among floating-point values, leaving out those that are excused.
struct WorstError {
  double relative = 0, absolute = 0;

  void add(const WorstError& other);
};

struct Verdict {
  WorstError worst;
  std::uint64_t rounded = 0;   // Beyond the tolerance, but within what rounding was seen to do.
  std::uint64_t undefined = 0; // Copied from memory that nobody wrote.
  bool has_compared = false, has_left_out = false; // Any of the values that the launch changed.
  std::vector<std::string> rounding_evidence;
  std::vector<Race> races;
  std::vector<Difference> differences;
  std::vector<Dependence> dependences;
};

} // namespace cuport::compare
