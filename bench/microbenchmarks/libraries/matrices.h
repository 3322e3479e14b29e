// Generated sparse matrices, which differ in the lengths of their rows and in where entries lie.
#pragma once

#include "trial.h"

namespace trial {

// The places of a square matrix's entries in CSR. The columns of a row are sorted and distinct.
struct Pattern {
  int rows() const { return static_cast<int>(offsets.size()) - 1; }
  int count() const { return static_cast<int>(columns.size()); }

  Array<int> offsets, columns;
};

std::vector<std::string> pattern_names();
// With at most 2^(scale - 3) rows, and at most about 2^scale entries.
Pattern pattern_of(const std::string& name, int scale);

} // namespace trial
