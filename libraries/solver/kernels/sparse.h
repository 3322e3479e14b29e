// The kernels of the sparse factorisations.
//
// Those that start with `level_starts` are launched by cuSPARSE's Levels, and take wide blocks. A
// block does one task at a time, and the tasks of a level depend only on earlier levels.
#pragma once

#include "libraries/solver/kernels/kernels.h"

namespace cuport::solver {

// Where a value comes from, in an array of the caller's. It is zero if the entry is negative.
struct Source {
  int entry = -1;
  bool conjugates = false, is_shifted = false;
};

template <class T> CUPORT_BOTH_SIDES T fetch(Source source, const T* values, T shift) {
  const T value = source.entry < 0 ? T{} : conjugate_if(source.conjugates, values[source.entry]);
  return source.is_shifted ? value - shift : value;
}

// One thread for each source.
template <class T>
__global__ void collect(const T* values, const Source* sources, T shift, T* to, int count);

// Cholesky and LU keep their factors as *lines*: first the columns of L, and then for LU the rows
// of U. Each line starts with the diagonal, and its indices rise.
//
// A line is reduced by multiples of the ends of earlier lines. These are places among all values.
struct Term {
  int begin, end, multiplier;
};

// A task finishes column j of L, and row j of U if `size` is not 0. Then that is line size + j. An
// LU pivot no larger than `least` becomes `boost`, and sets `has_boosted`.
template <class T>
__global__ void finish_lines(const int* level_starts, int first, int last, const int* tasks,
                             const int* offsets, const int* indices, const int* term_offsets,
                             const Term* terms, T* values, int size, RealOf<T> least, T boost,
                             int* has_boosted);

// Multifrontal QR. A *front* is a dense matrix, made of some rows of A and of the rows that its
// children pass on. Its first `pivots` rows end as rows of R, and it passes on the next `passed`.
struct Front {
  long place;             // Of its values, in memory that is used again once its parent is done.
  long reflections_place; // Where it keeps its first `reflections` columns.
  int rows, columns, pivots, reflections, passed;
  int r_place;
  int row_names;                  // Where its rows' places in a right-hand side are listed.
  int entry_begin, entry_end;     // Its values of A.
  int first_child, next_sibling;  // Or -1.
  int parent_row, parent_columns; // Where its rows go, and where its columns' places are listed.
};

// A task is a front. `entry_places` are relative to theirs. A reflection's tau takes the place of
// its leading one.
template <class T>
__global__ void factor_fronts(const int* level_starts, int first, int last, const int* tasks,
                              const Front* fronts, const int* lists, const T* entries,
                              const int* entry_places, T* memory, T* reflections, T* r);
// Multiplies b by the adjoint of Q.
template <class T>
__global__ void reflect_fronts(const int* level_starts, int first, int last, const int* tasks,
                               const Front* fronts, const int* lists, const T* reflections, T* b);

} // namespace cuport::solver
