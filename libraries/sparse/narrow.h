// Values of half, bfloat16 and 8-bit integers. A routine works on copies of them as floats.
#pragma once

#include "libraries/sparse/operands.h"

namespace cuport::sparse {

bool is_narrow(cudaDataType type);

// The type that a product is computed in. Refuses types that do not go together.
cudaDataType product_type(cudaDataType compute, cudaDataType first, cudaDataType second,
                          cudaDataType result);

// The operand itself unless it is narrow, and otherwise one in scratch memory.
Dense widened(Work& work, const Dense& matrix, bool is_read = true);
Sparse widened(Work& work, const Sparse& matrix, bool is_read = true);

// Stores what `widened` gave for that operand in it, rounded to the nearest.
void write_back(Work& work, const Dense& wide, const Dense& matrix);
void write_back(Work& work, const Sparse& wide, const Sparse& matrix);

} // namespace cuport::sparse
