// Finds the variables of a function that may be read, whole or in part, before they are set.
//
//   int first;                       float sum[4];
//   if (lane == 0) first = f();      for (int i = 0; i < 4; ++i) sum[i] = 0;
//   g(first);  // May be unset.      g(sum[k]);  // Set.
//
// It follows members, constant indices, and loops that count through a whole array. Taking an
// address counts as a read, and nothing is known after a label.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

struct UnsetReads {
  std::set<const ir::Variable*> variables;
  bool falls_off_end = false; // The last statement may be passed.
};

// The function must be flat. A struct that is `padded` is not set by setting each of its fields.
UnsetReads find_unset_reads(const ir::Function& function,
                            const std::set<const ir::Record*>& padded);

} // namespace cuport::passes
