// Where a sparse matrix has entries, on the host, and where the caller keeps the value of each.
//
// Orderings and fill change only such patterns. The values stay in the caller's array until a
// factorisation fetches them, on whichever side they lie.
#pragma once

#include "libraries/common/work.h"
#include "libraries/solver/kernels/sparse.h"

#include <span>

namespace cuport::solver {

using namespace libraries;
using Indices = std::vector<int>;

struct Entry {
  int row, column;
  Source source;
};
using Entries = std::vector<Entry>;

// By rows, with rising columns.
struct Pattern {
  Pattern() = default;
  // Of several entries in one place, the first counts.
  Pattern(int rows, int columns, const Entries& entries);
  // From a caller's arrays, on the host. Refuses those that are not a matrix.
  Pattern(int rows, int columns, std::span<const int> offsets, std::span<const int> indices,
          int base);

  int count() const { return offsets.back(); }
  std::span<const int> row(int i) const {
    return {indices.data() + offsets[i], indices.data() + offsets[i + 1]};
  }
  Entries entries() const;
  Pattern transposed() const;
  // Row i and column j of the result are row p[i] and column q[j]. Refuses what is no permutation.
  Pattern permuted(std::span<const int> p, std::span<const int> q) const;
  Pattern with_diagonal() const; // Which is there and is shifted.
  Pattern hermitian() const;     // Of the lower triangle.

  int rows = 0, columns = 0;
  Indices offsets = {0}, indices;
  std::vector<Source> sources;
};

int counted(std::size_t count); // Refuses 2^31 and more.
Indices identity(int size);
Indices inverse_of(std::span<const int> permutation); // Refuses what is no permutation.
std::vector<Source> sources_at(const Indices& entries);

// Orderings for A + A^T, as lists of the old rows.
Indices reverse_cuthill_mckee(const Pattern& a);
Indices minimum_degree(const Pattern& a); // By Eigen.

// The rows of the upper factor of Cholesky's or of QR. `seeds` has what each holds before any fill.
std::vector<Indices> filled_rows(std::vector<Indices> seeds);
// With the entries that LU without pivoting fills in.
Pattern filled_by_lu(const Pattern& a);

} // namespace cuport::solver
