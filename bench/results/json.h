// The results file, as docs/file-formats.md describes it. tests/bench/samples has each version.
//
// Fields may be added within a version, so the reader passes over those that it does not know. The
// writer also stores what figures.h derives, for other people's scripts; the reader ignores that.
#pragma once

#include "bench/results/results.h"
#include "bench/results/verified.h"

#include <filesystem>
#include <stdexcept>
#include <variant>

namespace cuport::bench {

constexpr int kResultsVersion = 1;

// The message names the place: "measurements[3].time.median: expected a number".
struct BadResults : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Bytes that are not UTF-8 become U+FFFD.
std::string to_json(const Results& results);

// In what these return, every number is finite and not negative, every measurement names one of the
// sides, and every one whose status is Ok has a median above zero.
Results parse_results(std::string_view bytes);
Results read_results(const std::filesystem::path& file); // The message starts with the file's name.
// The same, for a file that `cuport verify --json` may have written instead.
std::variant<Results, Verified> read_results_or_verified(const std::filesystem::path& file);

} // namespace cuport::bench
