#include "bench/suite/file/formula.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>
#include <string>

namespace cuport::suite {
namespace {

class Formula {
public:
  explicit Formula(std::string_view text) : whole_(text), rest_(text) {}

  double value() {
    constexpr std::size_t kLongest = 1000; // It bounds the recursion.
    if (whole_.size() > kLongest) fail();
    const double all = sum();
    if (rest_.find_first_not_of(' ') != rest_.npos) fail();
    return all;
  }

private:
  [[noreturn]] void fail() const {
    throw std::invalid_argument("'" + std::string(whole_.substr(0, 80)) +
                                "' is no formula; use numbers, {axes}, + - * / ^ and brackets");
  }

  bool take(char sign) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  double sum() {
    for (double all = product();;) {
      if (take('+'))
        all += product();
      else if (take('-'))
        all -= product();
      else
        return all;
    }
  }

  double product() {
    for (double all = power();;) {
      if (take('*'))
        all *= power();
      else if (take('/'))
        all /= power();
      else
        return all;
    }
  }

  double power() {
    const double base = operand();
    return take('^') ? std::pow(base, power()) : base;
  }

  double operand() {
    double number = 0;
    if (take('(')) {
      number = sum();
      if (!take(')')) fail();
      return number;
    }
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) fail();
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  std::string_view whole_, rest_;
};

} // namespace

double evaluate(std::string_view formula) { return Formula(formula).value(); }

} // namespace cuport::suite
