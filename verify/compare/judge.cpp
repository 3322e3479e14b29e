#include "verify/compare/judge.h"

#include "verify/compare/order.h"
#include "verify/compare/rounding.h"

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
    if (comparison.rule.agree(scalar.format, bits_of(output.region.after, scalar),
                              bits_of(output.got, scalar)))
      comparison.verdict.worst.add(error_at(output, scalar));
    else
      output.open.insert(scalar.offset);
  });
}

// The reference's result changes with what its shared memory and stacks held to begin with.
void excuse_undefined(Comparison& comparison, Output& output) {
  if (output.open.empty()) return;
  const auto excuse = [&](const Scalar& scalar) {
    if (output.open.erase(scalar.offset)) ++comparison.verdict.undefined;
  };
  for (std::size_t i = 0; i < output.region.reruns.size(); ++i)
    if (comparison.launch.reruns.at(i).variation == recording::Variation::Poison)
      output.for_each_difference(output.region.after, output.region.reruns[i], excuse);
  for (const recording::Mark& mark : output.region.marks)
    if (mark.kind == recording::MarkKind::Undefined)
      for (std::uint64_t at = mark.offset; at < mark.offset + mark.size; ++at)
        excuse(output.scalar_at(at));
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

} // namespace

void WorstError::add(const WorstError& other) {
  relative = std::max(relative, other.relative);
  absolute = std::max(absolute, other.absolute);
}

Verdict judge(const recording::Launch& launch, const LaunchLayout& layout, const State& got,
              const Standard& standard, Runner& runner) {
  Comparison comparison{launch, layout, standard.rule, runner};
  for (std::size_t i = 0; i < launch.regions.size(); ++i)
    comparison.outputs.emplace_back(i, launch.regions[i], layout.regions[i], got[i]);
  for (Output& output : comparison.outputs) {
    apply_tolerance(comparison, output);
    excuse_undefined(comparison, output);
  }
  // Trials of rounding are wasted on values that have changed places, and splitting the threads is
  // wasted on those that rounding explains.
  OrderJudge order(comparison);
  order.settle_suspected(standard.seeks_races);
  excuse_rounding(comparison);
  order.settle_unsuspected();
  order.report();
  for (const Output& output : comparison.outputs) describe_differences(comparison, output);
  return std::move(comparison.verdict);
}

} // namespace cuport::compare
