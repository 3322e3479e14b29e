// Whether two runs left the same values in a field, wherever in it they put them.
#pragma once

#include "verify/compare/output.h"

namespace cuport::compare {

using Values = std::vector<std::uint64_t>;

// Appends the field's values in `run` that are not those in `other`.
void add_values(Values& values, const Output& output, FieldId field, const recording::Contents& run,
                const recording::Contents& other);

// The values of each side that have no partner in the other, in rising order.
struct Unmatched {
  Values expected, got;

  bool empty() const { return expected.empty() && got.empty(); }
};

Unmatched unmatched(Values expected, Values got, Format format, const Rule& rule);

// Of a run, against the reference. `sample` is any scalar of the field.
Unmatched unmatched(const Output& output, const Scalar& sample, const recording::Contents& run,
                    const Rule& rule);

// One scalar in each object of a span.
struct Column {
  const Output& output;
  Scalar sample;
};

// Whether a run has exactly the reference's values in both columns, but pairs them differently.
bool are_parted(const Column& left, const recording::Contents& left_run, const Column& right,
                const recording::Contents& right_run);

} // namespace cuport::compare
