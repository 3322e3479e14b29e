// Follows pointers, and whatever depends on an atomic's result, through a kernel.
//
// The order of statements is ignored, and each call has variables of its own. So
//
//   int slot = atomicAdd(count, 1);  out[slot] = x;  seen[i] = 1;
//
// marks `out` as stored at slots, and neither `count` nor `seen`.
#pragma once

#include "translator/passes/memory/heap.h"

namespace cuport::passes::heap {

struct Trace {
  Heap heap;
  std::vector<std::uint32_t> arguments;             // Objects.
  std::map<std::uint32_t, std::uint32_t> variables; // Objects, by index in the module.
  bool accumulates = false;
};

Trace trace(const ir::Function& kernel);

} // namespace cuport::passes::heap
