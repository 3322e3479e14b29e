// Batches that are given as arrays of pointers in device memory.
//
// The host cannot read those without waiting for the stream. So a kernel gathers the matrices into
// evenly spaced temporaries, the routine works on those, and another kernel scatters the results.
#pragma once

#include "libraries/blas/api/call.h"

#include <functional>
#include <vector>

namespace cuport::blas {

struct Members {
  Table table;
  View layout;         // Of each. It may be empty, and then the table is not read.
  bool is_read = true; // If not, all of it must be written.
};

// Calls `work` with a View for each of `all`, and the number of the first member in them, for as
// many members at a time as there is room for. The work must name its other operands anew each
// time.
void for_each_piece(Call& call, Index count, const std::vector<Members>& all,
                    const std::function<void(const std::vector<View>&, Index)>& work);

} // namespace cuport::blas
