#include "libraries/sparse/narrow.h"

namespace cuport::sparse {
namespace {

Dense values_of(const Sparse& matrix) {
  return {matrix.count, 1, {1, matrix.count}, matrix.values, matrix.type};
}

// The floats are dense, and lie in the same order as the matrix does.
void convert(Work& work, const Dense& matrix, void* floats, bool narrows) {
  const Dense stored = matrix.steps.row == 1 ? matrix : matrix.transposed();
  const Narrow type = matrix.type == CUDA_R_16F    ? Narrow::Half
                      : matrix.type == CUDA_R_16BF ? Narrow::Bfloat16
                                                   : Narrow::Byte;
  work.launch_each(convert_values, stored.count(), stored.values, type, stored.rows,
                   stored.steps.column, stored.count(), static_cast<float*>(floats), narrows);
}

} // namespace

bool is_narrow(cudaDataType type) {
  return type == CUDA_R_16F || type == CUDA_R_16BF || type == CUDA_R_8I;
}

cudaDataType product_type(cudaDataType compute, cudaDataType first, cudaDataType second,
                          cudaDataType result) {
  if (!is_narrow(first)) return common_type({compute, first, second, result});
  supports(value_of(compute) == CUDA_R_32F && second == first &&
               (result == CUDA_R_32F || (result == first && first != CUDA_R_8I)),
           "narrow factors must have one type, and be computed in floats; the result must be of "
           "floats, or of their type if that has 16 bits");
  return CUDA_R_32F;
}

Dense widened(Work& work, const Dense& matrix, bool is_read) {
  if (!is_narrow(matrix.type)) return matrix;
  work.label("narrow values as floats");
  const Steps steps = matrix.steps.row == 1 ? Steps{1, matrix.rows} : Steps{matrix.columns, 1};
  const Dense wide = {matrix.rows, matrix.columns, steps, work.scratch<float>(matrix.count()),
                      CUDA_R_32F};
  if (is_read) convert(work, matrix, wide.values, false);
  return wide;
}

Sparse widened(Work& work, const Sparse& matrix, bool is_read) {
  const Dense values = widened(work, values_of(matrix), is_read);
  Sparse wide = matrix;
  wide.values = values.values;
  wide.type = values.type;
  return wide;
}

void write_back(Work& work, const Dense& wide, const Dense& matrix) {
  if (is_narrow(matrix.type)) convert(work, matrix, wide.values, true);
}

void write_back(Work& work, const Sparse& wide, const Sparse& matrix) {
  write_back(work, values_of(wide), values_of(matrix));
}

} // namespace cuport::sparse
