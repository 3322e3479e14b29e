#include "verify/compare/multiset.h"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace cuport::compare {
namespace {

// Pairs reals within the tolerance. With no telling which value is which, rounding cannot be
// measured for each, so those near zero get a tenth of the tolerance of a typical one.
Unmatched pair_up(Unmatched rest, Format format, const Rule& rule) {
  const auto rank = [&](std::uint64_t bits) {
    const double value = format.value_of(bits);
    return std::isnan(value) ? std::pair(1, 0.0) : std::pair(0, value);
  };
  std::ranges::sort(rest.expected, {}, rank);
  std::ranges::sort(rest.got, {}, rank);
  const auto magnitude = [&](std::size_t quarter) {
    return std::abs(format.value_of(rest.expected[rest.expected.size() * quarter / 4]));
  };
  const double typical = std::min(magnitude(1), magnitude(3));
  const double allowance = std::isfinite(typical) && rule.allows_for_rounding(format)
                               ? typical * rule.usual_relative(format) / 10
                               : 0;
  Unmatched left;
  auto expected = rest.expected.begin(), got = rest.got.begin();
  while (expected != rest.expected.end() && got != rest.got.end()) {
    if (rule.agree(format, *expected, *got, allowance)) {
      ++expected;
      ++got;
    } else if (rank(*expected) < rank(*got)) {
      left.expected.push_back(*expected++);
    } else {
      left.got.push_back(*got++);
    }
  }
  left.expected.insert(left.expected.end(), expected, rest.expected.end());
  left.got.insert(left.got.end(), got, rest.got.end());
  return left;
}

} // namespace

void add_values(Values& values, const Output& output, FieldId field, const recording::Contents& run,
                const recording::Contents& other) {
  output.for_each_difference(run, other, [&](const Scalar& scalar) {
    if (scalar.field == field) values.push_back(bits_of(run, scalar));
  });
}

Unmatched unmatched(Values expected, Values got, Format format, const Rule& rule) {
  // Equal values go first. Among close ones, a wrong value could push all others along by one.
  std::ranges::sort(expected);
  std::ranges::sort(got);
  Unmatched rest;
  std::ranges::set_difference(expected, got, std::back_inserter(rest.expected));
  std::ranges::set_difference(got, expected, std::back_inserter(rest.got));
  return format.is_real() && !rest.expected.empty() ? pair_up(std::move(rest), format, rule) : rest;
}

Unmatched unmatched(const Output& output, const Scalar& sample, const recording::Contents& run,
                    const Rule& rule) {
  const auto against = [&](const recording::Contents& for_expected,
                           const recording::Contents& for_got) {
    Values expected, got;
    add_values(expected, output, sample.field, output.region.after, for_expected);
    add_values(got, output, sample.field, run, for_got);
    return unmatched(std::move(expected), std::move(got), sample.format, rule);
  };
  Unmatched whole = against(run, output.region.after);
  // In a hash table the slots that stay empty are other ones, and hold whatever they held.
  if (!whole.empty() && against(output.region.before, output.region.before).empty()) return {};
  return whole;
}

bool are_parted(const Column& left, const recording::Contents& left_run, const Column& right,
                const recording::Contents& right_run) {
  using Run = const recording::Contents&;
  Offsets rows;
  const auto add_rows = [&](const Column& column, Run run) {
    column.output.for_each_difference(column.output.region.after, run, [&](const Scalar& scalar) {
      const std::int64_t row = column.output.layout.index_at(scalar.offset);
      if (scalar.field == column.sample.field && row >= 0) rows.insert(row);
    });
  };
  add_rows(left, left_run);
  add_rows(right, right_run);
  const auto cell = [](const Column& column, Run run, std::uint64_t row) {
    return bits_at(run, column.output.layout.alike_in(row, column.sample.offset),
                   column.sample.format.size);
  };
  // Each side counts as much as its weight says.
  const auto is_same = [&](std::uint64_t left_weight, std::uint64_t right_weight) {
    const auto sorted = [&](Run one, Run other) {
      std::vector<std::pair<std::uint64_t, std::uint64_t>> pairs;
      rows.for_each([&](std::uint64_t row) {
        pairs.emplace_back(left_weight * cell(left, one, row),
                           right_weight * cell(right, other, row));
      });
      std::ranges::sort(pairs);
      return pairs;
    };
    return sorted(left.output.region.after, right.output.region.after) ==
           sorted(left_run, right_run);
  };
  return !is_same(1, 1) && is_same(1, 0) && is_same(0, 1);
}

} // namespace cuport::compare
