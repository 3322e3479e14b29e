// Brings operands into the shape that a kernel wants. The results lie in the call's scratch memory,
// or are the operand's own arrays where those already fit. Indices come out as zero-based `int`s.
#pragma once

#include "libraries/sparse/operands.h"

namespace cuport::sparse {

const int* plain(Work& work, Indices indices, long count);
// to[k] = from[order[k]], with the conventions of `recode`.
void store(Work& work, const int* from, const int* order, Indices to, long count);

// Turns `count` values into count + 1 exclusive sums.
void scan(Work& work, int* values, long count);
// The last of those sums. Waits, and refuses a sum that is too large to index.
int total_of(Work& work, const int* sums, long count);

// A row and a column for each entry.
struct Places {
  const int *rows, *columns;
};
Places places_of(Work& work, const Sparse& matrix);

// By row and then by column, stably. `order` says where each entry came from. The indices may be as
// large as `rows` and `columns`.
struct SortedPlaces : Places {
  const int* order;
};
SortedPlaces sort_places(Work& work, Places places, int count, int rows, int columns);

// A matrix of any format as CSR. `order` is null if its entries stay where they are.
struct Rows {
  const int *offsets, *columns, *order;
};
Rows rows_of(Work& work, const Sparse& matrix);

template <class T> const T* values_in(Work& work, const Rows& rows, const Sparse& matrix) {
  if (!rows.order) return matrix.as<T>();
  T* const values = work.scratch<T>(matrix.count);
  work.launch_each(gather<T>, matrix.count, matrix.as<T>(), rows.order, false, values,
                   matrix.count);
  return values;
}

// A copy whose rows are dense, and in which any conjugation has been done.
Dense copied_by_rows(Work& work, const Dense& matrix);

// matrix *= beta
template <class T> void scale(Work& work, const Dense& matrix, Scalar<T> beta) {
  if (!beta.at && is_zero(beta.value - T{1})) return;
  work.launch_each(combine<T>, matrix.count(), nullptr, {}, matrix.as<T>(), matrix.steps,
                   matrix.rows, matrix.columns, {}, nullptr, beta.value, beta.at);
}

} // namespace cuport::sparse
