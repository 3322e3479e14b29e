#include "verify/compare/clock.h"

namespace cuport::compare {
namespace {

void mark_timed(Output& output, const recording::Contents& one, const recording::Contents& other) {
  if ((output.layout.facts() & module::Use::kTimed) == 0) return;
  output.for_each_difference(one, other, [&](const Scalar& scalar) {
    if (scalar.has(module::Use::kTimed)) output.timed.insert(scalar.offset);
  });
}

bool has_doubt(const Output& output) {
  bool found = false;
  if ((output.layout.facts() & module::Use::kTimed) != 0)
    output.for_each_open([&](const Scalar& scalar) {
      found |= scalar.has(module::Use::kTimed) && !output.timed.contains(scalar.offset);
    });
  return found;
}

void excuse_timed(Comparison& comparison, Output& output) {
  struct Field {
    Scalar first;
    bool is_stored = false, should_be_stored = false;
    std::uint64_t excused = 0;
  };
  std::map<FieldId, Field> fields;
  output.timed.for_each([&](std::uint64_t offset) {
    const Scalar scalar = output.scalar_at(offset);
    Field& field = fields.try_emplace(scalar.field, Field{scalar}).first->second;
    const std::uint64_t before = bits_of(output.region.before, scalar);
    field.is_stored |= bits_of(output.got, scalar) != before;
    field.should_be_stored |= bits_of(output.region.after, scalar) != before;
  });
  output.for_each_open([&](const Scalar& scalar) {
    if (!output.timed.contains(scalar.offset)) return;
    Field& field = fields.at(scalar.field);
    // An edit that stores no reading at all is wrong, whatever the time.
    if (comparison.runner.is_edited() && !field.is_stored && field.should_be_stored) return;
    output.leave_out(scalar.offset);
    ++field.excused;
  });
  for (const auto& [id, field] : fields) {
    const Place place = output.layout.place_of(field.first.offset);
    comparison.verdict.dependences.push_back(
        {.parameter = place.parameter,
         .field = place.field,
         .evidence = {line_name(field.first.line) + " stores a value that depends on the clock",
                      place.element + " changed with the clock"},
         .not_compared = field.excused});
  }
}

} // namespace

void excuse_clock_readings(Comparison& comparison) {
  for (Output& output : comparison.outputs)
    for (std::size_t i = 0; i < output.region.reruns.size(); ++i)
      // Another order would also move the values that lie beside the readings.
      if (comparison.launch.reruns.at(i).variation == recording::Variation::Poison)
        mark_timed(output, output.region.after, output.region.reruns[i]);
  if (std::ranges::any_of(comparison.outputs, has_doubt)) {
    const State* usual = comparison.baseline();
    const std::optional<State> other = comparison.runner.run({Build::OtherClock});
    for (Output& output : comparison.outputs)
      if (usual != nullptr && other)
        mark_timed(output, (*usual)[output.index], (*other)[output.index]);
  }
  for (Output& output : comparison.outputs) excuse_timed(comparison, output);
}

} // namespace cuport::compare
