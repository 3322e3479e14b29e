// Makes NVIDIA's OpenCL fuse the same product of a sum as nvcc does.
//
// Only one product of `a * b + c * d` can be fused, and the last bit depends on which. OpenCL's
// parser always takes the left one. nvcc leaves the choice to its optimiser, which orders a sum by
// when its operands were computed. The driver has the same optimiser, and leaves the choice to it
// too if the parser sees no product:
//
//   a * b + c * d   ->   product_float(a, b) + product_float(c, d)
//
// A sum with one product stays as written. A local variable counts as a product if it is given one.
#pragma once

#include "translator/ir/program.h"

namespace cuport::passes {

bool has_rival_products(ir::Function* kernel);

// The kernel must have its own copy of each function.
void hide_rival_products(ir::Function* kernel);

} // namespace cuport::passes
