#include "verify/replay/printed.h"

#include "verify/replay/printed_text.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

namespace cuport::replay {
namespace {

using recording::Launch;
using recording::Variation;
using Texts = std::vector<std::string>;

std::string excerpt_of(std::string_view text) {
  constexpr std::size_t kMost = 100;
  const std::string_view line = text.substr(0, text.find('\n', 1));
  return '"' + std::string(line.substr(0, kMost)) + (line.size() > kMost ? "...\"" : "\"");
}

double exact_value(const log::Inexact& part) { return std::bit_cast<double>(part.bits); }

// By pattern, and then by figures. All NaNs are one.
bool comes_before(const Line& one, const Line& other) {
  if (one.pattern != other.pattern) return one.pattern < other.pattern;
  return std::ranges::lexicographical_compare(one.figures, other.figures, [](Figure a, Figure b) {
    return std::isnan(b.value) ? !std::isnan(a.value) : a.value < b.value;
  });
}

std::vector<Line> sorted(std::vector<Line> lines) {
  std::ranges::stable_sort(lines, comes_before);
  return lines;
}

std::vector<Line> without(const std::vector<Line>& lines, const std::vector<Line>& others) {
  std::vector<Line> rest;
  std::ranges::set_difference(lines, others, std::back_inserter(rest), comes_before);
  return rest;
}

class TextComparison {
public:
  TextComparison(const Messages& got, const PrintingKernel& kernel, bool keeps_order)
      : kernel_(kernel), keeps_order_(keeps_order), got_(lines_of(got)) {}

  std::string difference_from(const Texts& texts) {
    if (has_same_texts(texts)) return "";
    auto [lines, rest] = patterns_.cut(texts, got_, keeps_order_);
    if (!rest.empty())
      return "it does not print " + excerpt_of(rest) + (keeps_order_ ? " where" : " as often as") +
             " the original does";
    if (lines.size() < got_.size())
      return "it prints " + excerpt_of(first_extra(lines).text) + " more often than the original";
    if (keeps_order_) return difference_of_pairs(std::move(lines), got_);
    const std::vector<Line> expected = sorted(std::move(lines)), got = sorted(got_);
    return difference_of_pairs(without(expected, got), without(got, expected));
  }

private:
  std::vector<Line> lines_of(const Messages& messages) {
    std::vector<Line> lines;
    for (const log::Message& message : messages)
      if (!message.text.empty()) lines.push_back(patterns_.line_of(message));
    return lines;
  }

  bool has_same_texts(const Texts& texts) const {
    std::vector<std::string_view> expected(texts.begin(), texts.end()), got;
    for (const Line& line : got_) got.push_back(line.text);
    if (!keeps_order_) {
      std::ranges::sort(expected);
      std::ranges::sort(got);
    }
    return expected == got;
  }

  const Line& first_extra(const std::vector<Line>& expected) const {
    std::map<Pattern, std::int64_t> counts;
    for (const Line& line : expected) ++counts[line.pattern];
    return *std::ranges::find_if(got_,
                                 [&](const Line& line) { return --counts[line.pattern] < 0; });
  }

  // Lines at one index have one pattern. Rounding may have sorted them otherwise on the two sides.
  std::string difference_of_pairs(std::vector<Line> expected, const std::vector<Line>& got) {
    for (std::size_t i = 0; i < got.size(); ++i) {
      const auto fits = [&](std::size_t other) { return agree(expected[other], got[i]); };
      std::size_t other = i;
      if (!fits(i)) measure_rounding();
      while (!fits(other))
        if (keeps_order_ || ++other == got.size() || expected[other].pattern != got[i].pattern)
          return "it prints " + excerpt_of(got[i].text) + " where the original prints " +
                 excerpt_of(expected[i].text);
      std::swap(expected[i], expected[other]);
    }
    return "";
  }

  bool agree(const Line& expected, const Line& got) const {
    for (std::size_t i = 0; i < got.figures.size(); ++i) {
      const auto [wanted, step] = expected.figures[i];
      const log::Inexact& part = got.message->inexact[i];
      const double value =
          part.conversion.ends_with('p') ? got.figures[i].value : exact_value(part);
      if (wanted == got.figures[i].value || (std::isnan(wanted) && std::isnan(value))) continue;
      const compare::Format format = part.is_float ? compare::kFloat : compare::kDouble;
      const auto moved = movements_.find(&part);
      const bool is_excused = moved != movements_.end() && kernel_.rule.allows_for_rounding(format);
      const double allowed = step / 2 + kernel_.rule.relative(format) * std::abs(wanted) +
                             kernel_.rule.asked.absolute + (is_excused ? 8 * moved->second : 0);
      if (!std::isfinite(wanted) || !std::isfinite(value) || std::abs(wanted - value) > allowed)
        return false;
    }
    return true;
  }

  // How far other rounding moves each number, as the comparison of memory measures it.
  void measure_rounding() {
    if (std::exchange(has_measured_, true)) return;
    const auto ordered = [&](std::vector<Line> lines) {
      return keeps_order_ ? lines : sorted(std::move(lines));
    };
    const std::vector<Messages> runs = kernel_.rounded_otherwise();
    if (runs.empty()) return;
    const std::vector<Line> got = ordered(got_), usual = ordered(lines_of(runs[0]));
    if (!std::ranges::equal(got, usual, {}, &Line::pattern, &Line::pattern)) return;
    for (const Messages& messages : runs) {
      const std::vector<Line> other = ordered(lines_of(messages));
      if (!std::ranges::equal(usual, other, {}, &Line::pattern, &Line::pattern)) continue;
      for (std::size_t line = 0; line < usual.size(); ++line) {
        for (std::size_t i = 0; i < usual[line].figures.size(); ++i) {
          const log::Inexact& part = got[line].message->inexact[i];
          const double moved = std::abs(exact_value(usual[line].message->inexact[i]) -
                                        exact_value(other[line].message->inexact[i]));
          if (std::isfinite(moved)) movements_[&part] = std::max(movements_[&part], moved);
        }
      }
    }
  }

  const PrintingKernel& kernel_;
  bool keeps_order_;
  Patterns patterns_;
  std::vector<Line> got_;
  bool has_measured_ = false;
  std::map<const log::Inexact*, double> movements_;
};

// So it is with one thread, and where no order of threads changed that of distinct texts.
bool has_one_order(const Launch& launch) {
  constexpr std::array<std::uint32_t, 3> kOne = {1, 1, 1};
  if (launch.configuration.grid == kOne && launch.configuration.block == kOne) return true;
  const Texts& texts = launch.printed[0].texts;
  return std::ranges::count(launch.reruns, Variation::ThreadOrder, &recording::Rerun::variation) >
             1 &&
         std::ranges::count(launch.printed, Variation::ThreadOrder,
                            &recording::Printed::variation) == 0 &&
         std::set<std::string_view>(texts.begin(), texts.end()).size() == texts.size();
}

bool changes_between_runs(const Launch& launch) {
  const auto as_set = [](const Texts& texts) {
    return std::multiset<std::string_view>(texts.begin(), texts.end());
  };
  return std::ranges::any_of(launch.printed, [&](const recording::Printed& other) {
    return other.variation != Variation::Rounding &&
           as_set(other.texts) != as_set(launch.printed[0].texts);
  });
}

} // namespace

PrintedVerdict compare_printed(const Launch& launch, const Messages& got,
                               const PrintingKernel& kernel) {
  if (launch.printed.empty())
    return {.obstacle = got.empty()
                            ? ""
                            : "it prints, and the recording lacks what the original printed; "
                              "the recording is old, or printf's buffer was full"};
  if (got.empty() && launch.printed[0].texts.empty()) return {};
  TextComparison comparison(got, kernel, has_one_order(launch));
  const std::string difference = comparison.difference_from(launch.printed[0].texts);
  if (difference.empty()) return {};
  for (const recording::Printed& other : std::span(launch.printed).subspan(1))
    if (comparison.difference_from(other.texts).empty()) return {};
  // Real CUDA cannot be asked for another order.
  if (changes_between_runs(launch) || (launch.reruns.empty() && kernel.may_depend_on_order()))
    return {.obstacle =
                "what it prints may depend on the order of threads or on the clock: " + difference};
  return {difference};
}

} // namespace cuport::replay
