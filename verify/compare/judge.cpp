#include "verify/compare/judge.h"

#include "verify/compare/clock.h"
#include "verify/compare/contests.h"
#include "verify/compare/order.h"
#include "verify/compare/races.h"
#include "verify/compare/rounding.h"
#include "verify/compare/sums.h"
#include "verify/compare/verbatim.h"

#include <cmath>

namespace cuport::compare {
namespace {

// Nothing, unless both are finite reals.
WorstError error_at(const Output& output, const Scalar& scalar) {
  const double expected = value_of(output.region.after, scalar);
  const double absolute = std::abs(expected - value_of(output.got, scalar));
  if (!scalar.format.is_real() || !std::isfinite(absolute)) return {};
  return {scalar.format.is_normal(bits_of(output.region.after, scalar))
              ? absolute / std::abs(expected)
              : 0,
          absolute};
}

void apply_tolerance(Comparison& comparison, Output& output) {
  output.for_each_difference(output.region.after, output.got, [&](const Scalar& scalar) {
    const std::uint64_t expected = bits_of(output.region.after, scalar);
    const std::uint64_t got = bits_of(output.got, scalar);
    if (comparison.rule.agree(scalar.format, expected, got) &&
        !may_be_bits(comparison.rule, scalar, expected, got))
      comparison.verdict.worst.add(error_at(output, scalar));
    else
      output.open.insert(scalar.offset);
  });
}

// The reference's result changes with what its shared memory and stacks held to begin with.
void excuse_undefined(Comparison& comparison, Output& output) {
  if (output.open.empty()) return;
  const auto excuse = [&](const Scalar& scalar) {
    if (!output.open.contains(scalar.offset) || output.timed.contains(scalar.offset)) return;
    output.leave_out(scalar.offset);
    ++comparison.verdict.undefined;
  };
  for (std::size_t i = 0; i < output.region.reruns.size(); ++i)
    if (comparison.launch.reruns.at(i).variation == recording::Variation::Poison)
      output.for_each_difference(output.region.after, output.region.reruns[i], excuse);
  for (const recording::Mark& mark : output.region.marks)
    if (mark.kind == recording::MarkKind::Undefined)
      for (std::uint64_t at = mark.offset; at < mark.offset + mark.size; ++at)
        excuse(output.scalar_at(at));
}

// The address of a literal or of shared memory is in no allocation, and differs on every device.
void excuse_own_addresses(Comparison& comparison, Output& output) {
  if ((output.layout.facts() & module::Use::kOwnAddress) == 0) return;
  output.for_each_open([&](const Scalar& scalar) {
    // Memory that is declared as bytes may hold addresses too.
    const std::uint64_t start = scalar.format.size == 8 ? scalar.offset : scalar.offset / 8 * 8;
    const auto is_new_address = [&](const recording::Contents& run) {
      const std::uint64_t address = bits_at(run, start, 8);
      return address >> 32 != 0 && address != bits_at(output.region.before, start, 8);
    };
    if (!scalar.has(module::Use::kOwnAddress) ||
        (scalar.format.size != 8 && scalar.format.size != 1) ||
        !is_new_address(output.region.after) || !is_new_address(output.got) ||
        region_at(comparison.launch, bits_at(output.region.after, start, 8), false))
      return;
    output.leave_out(scalar.offset);
    ++comparison.verdict.undefined;
  });
}

Example example_at(const Output& output, const Scalar& scalar) {
  const Place place = output.layout.place_of(scalar.offset);
  return {place.element,
          place.index,
          scalar.offset,
          scalar.format.name(),
          scalar.format.text_of(bits_of(output.region.after, scalar)),
          scalar.format.text_of(bits_of(output.got, scalar))};
}

struct Tally {
  Difference difference;
  Scalar first, worst;
  double badness = -1;

  void add(const Output& output, const Scalar& scalar) {
    const double expected = value_of(output.region.after, scalar),
                 got = value_of(output.got, scalar);
    const bool is_finite = std::isfinite(expected) && std::isfinite(got);
    const std::uint64_t before = bits_of(output.region.before, scalar);
    if (difference.count++ == 0) first = scalar;
    difference.not_finite += is_finite ? 0 : 1;
    difference.unwritten += bits_of(output.got, scalar) == before ? 1 : 0;
    difference.unwanted += bits_of(output.region.after, scalar) == before ? 1 : 0;
    const double error = is_finite ? std::abs(expected - got) : HUGE_VAL;
    if (error <= badness) return;
    badness = error;
    worst = scalar;
  }
};

void describe_differences(Comparison& comparison, const Output& output) {
  if (output.open.empty()) return;
  const recording::Region& region = output.region;
  std::map<std::uint32_t, Tally> spans;
  output.for_each_open([&](const Scalar& scalar) {
    Tally& tally = spans[scalar.field.span];
    tally.add(output, scalar);
    comparison.verdict.worst.add(error_at(output, scalar));
  });
  output.for_each_difference(region.before, region.after, [&](const Scalar& scalar) {
    ++spans[scalar.field.span].difference.written;
  });
  for (auto& [span, tally] : spans) {
    Difference& difference = tally.difference;
    if (difference.count == 0) continue;
    difference.parameter = output.layout.place_of(tally.first.offset).parameter;
    difference.written += difference.unwanted;
    difference.first = example_at(output, tally.first);
    difference.worst = example_at(output, tally.worst);
    for (auto [note, end] = comparison.notes.equal_range({output.index, span}); note != end; ++note)
      difference.notes.push_back(note->second);
    comparison.verdict.differences.push_back(std::move(difference));
  }
}

void weigh_output(Comparison& comparison, std::optional<std::size_t> contended_heap) {
  Verdict& verdict = comparison.verdict;
  for (const Output& output : comparison.outputs) {
    const recording::Region& region = output.region;
    verdict.has_left_out |= !output.left_out.empty();
    if (output.left_out.empty() && !contended_heap) {
      verdict.has_compared |= !(region.before == region.after);
      continue;
    }
    output.for_each_difference(region.before, region.after, [&](const Scalar& scalar) {
      if (contended_heap && scalar.format.size == 8 &&
          region_at(comparison.launch, bits_of(region.after, scalar), false) == contended_heap)
        verdict.has_left_out = true;
      else if (!output.left_out.contains(scalar.offset) && !output.timed.contains(scalar.offset))
        verdict.has_compared = true;
    });
  }
}

} // namespace

void WorstError::add(const WorstError& other) {
  relative = std::max(relative, other.relative);
  absolute = std::max(absolute, other.absolute);
}

Verdict judge(const recording::Launch& launch, const LaunchLayout& layout, const State& got,
              const Criteria& criteria, Runner& runner) {
  Comparison comparison{launch, layout, criteria.rule, runner};
  for (std::size_t i = 0; i < launch.regions.size(); ++i)
    comparison.outputs.emplace_back(i, launch.regions[i], layout.regions[i], got[i]);
  for (Output& output : comparison.outputs) apply_tolerance(comparison, output);
  accept_new_values(comparison);
  excuse_clock_readings(comparison);
  for (Output& output : comparison.outputs) {
    excuse_undefined(comparison, output);
    excuse_own_addresses(comparison, output);
  }
  // From the strictest reading of a change to the most lenient.
  const Changes changes = changes_with_order(comparison);
  settle_contests(comparison, changes);
  judge_races(comparison, changes);
  excuse_cancelling_sums(comparison);
  find_sums(comparison, changes);
  // Trials of rounding are wasted on values that have changed places, and splitting the threads is
  // wasted on those that rounding explains.
  OrderJudge order(comparison);
  order.settle_suspected(criteria.seeks_races);
  excuse_rounding(comparison);
  order.settle_unsuspected();
  order.report();
  for (const Output& output : comparison.outputs) describe_differences(comparison, output);
  weigh_output(comparison, criteria.contended_heap);
  return std::move(comparison.verdict);
}

} // namespace cuport::compare
