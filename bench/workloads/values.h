// The values of axes, as users type them and as workloads read them.
#pragma once

#include "bench/results/results.h"

#include <initializer_list>
#include <stdexcept>

namespace cuport::bench {

// The message says what was expected.
struct BadValue : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// For Axis::parse.
std::string parse_count(const std::string& text);      // 1000, 64K or 16M.
std::string parse_matrix(const std::string& text);     // N or ROWSxCOLUMNS.
std::string parse_product(const std::string& text);    // N or MxNxK.
std::string parse_row_group(const std::string& text);  // Threads; 16x16 is 256.
std::string parse_tile_group(const std::string& text); // WIDTHxHEIGHT; 16 and 256 are 16x16.
std::string parse_choice(const std::string& text, std::initializer_list<const char*> choices);

std::string lower_case(std::string text);
std::vector<std::string> split(const std::string& text, char separator);

// One value for each axis, already parsed.
class Values {
public:
  explicit Values(Pairs pairs) : pairs_(std::move(pairs)) {}

  std::string text(std::string_view axis) const { return value_of(pairs_, axis); }
  // The number at that place in "MxNxK". A single number stands for all.
  int number(std::string_view axis, std::size_t place = 0) const;

private:
  Pairs pairs_;
};

} // namespace cuport::bench
