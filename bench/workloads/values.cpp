#include "bench/workloads/values.h"

#include <algorithm>
#include <charconv>
#include <climits>

namespace cuport::bench {
namespace {

constexpr int kLargestGroup = 1024;

// Empty unless every part is a number from 1 to INT_MAX.
std::vector<int> numbers_of(const std::string& text) {
  std::vector<int> numbers;
  for (const std::string& part : split(lower_case(text), 'x')) {
    int number = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
    const std::string_view suffix = end;
    const int scale = suffix == "k" ? 1 << 10 : suffix == "m" ? 1 << 20 : suffix.empty() ? 1 : 0;
    if (error != std::errc() || scale == 0 || number < 1 || number > INT_MAX / scale) return {};
    numbers.push_back(number * scale);
  }
  return numbers;
}

std::string spelled(const std::vector<int>& numbers) {
  std::string text;
  for (const int number : numbers) text += (text.empty() ? "" : "x") + std::to_string(number);
  return text;
}

std::string parse_shape(const std::string& text, std::size_t dimensions, const std::string& form) {
  std::vector<int> numbers = numbers_of(text);
  if (numbers.size() != 1 && numbers.size() != dimensions)
    throw BadValue("expected " + form + ", from 1 to " + std::to_string(INT_MAX));
  if (std::count(numbers.begin(), numbers.end(), numbers[0]) == std::ssize(numbers))
    numbers.resize(1);
  return spelled(numbers);
}

std::vector<int> group_of(const std::string& text) {
  const std::vector<int> sides = numbers_of(text);
  if (sides.empty() || sides.size() > 2 ||
      sides[0] > kLargestGroup / (sides.size() == 2 ? sides[1] : 1))
    throw BadValue("expected THREADS or WIDTHxHEIGHT, of 1 to 1024 threads");
  return sides;
}

} // namespace

std::string lower_case(std::string text) {
  for (char& letter : text)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return text;
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text) {
    if (letter == separator)
      parts.emplace_back();
    else
      parts.back() += letter;
  }
  return parts;
}

std::string parse_count(const std::string& text) { return parse_shape(text, 1, "a whole number"); }
std::string parse_matrix(const std::string& text) {
  return parse_shape(text, 2, "N or ROWSxCOLUMNS");
}
std::string parse_product(const std::string& text) { return parse_shape(text, 3, "N or MxNxK"); }

std::string parse_row_group(const std::string& text) {
  const std::vector<int> sides = group_of(text);
  return std::to_string(sides.size() == 2 ? sides[0] * sides[1] : sides[0]);
}

std::string parse_tile_group(const std::string& text) {
  const std::vector<int> sides = group_of(text);
  if (sides.size() == 2) return spelled(sides);
  const int number = sides[0];
  if (number * number <= kLargestGroup) return spelled({number, number});
  int height = 1;
  for (int side = 2; side * side <= number; ++side)
    if (number % side == 0) height = side;
  return spelled({number / height, height});
}

std::string parse_choice(const std::string& text, std::initializer_list<const char*> choices) {
  std::string known;
  for (const char* choice : choices) {
    if (lower_case(text) == choice) return choice;
    known += (known.empty() ? "" : ", ") + std::string(choice);
  }
  throw BadValue("expected one of " + known);
}

int Values::number(std::string_view axis, std::size_t place) const {
  const std::vector<int> numbers = numbers_of(text(axis));
  if (numbers.empty()) throw std::logic_error("the axis '" + std::string(axis) + "' has no number");
  return numbers.size() == 1 ? numbers[0] : numbers.at(place);
}

} // namespace cuport::bench
