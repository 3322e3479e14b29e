// cuBLAS's copies between host and device. A vector is a matrix of one row.
#include "libraries/blas/api/call.h"

namespace cuport::blas {
namespace {

cublasStatus_t copy(const char* routine, Index rows, Index columns, Index size, const void* from,
                    Index from_ld, void* to, Index to_ld, std::optional<cudaStream_t> stream = {}) {
  const cublasStatus_t status = guarded(routine, [&] {
    expect_sizes(rows, columns);
    expect(size > 0 && from_ld > 0 && to_ld > 0, "an element size or a step is not positive");
    expect(1.0 * std::max({rows, from_ld, to_ld}) * columns * size < 0x1p62,
           "an operand is larger than any memory");
  });
  if (status != CUBLAS_STATUS_SUCCESS || rows == 0 || columns == 0) return status;
  const std::size_t unit = size;
  std::size_t width = rows * unit, height = columns, from_pitch = from_ld * unit,
              to_pitch = to_ld * unit;
  if (columns == 1 || (from_ld == rows && to_ld == rows))
    from_pitch = to_pitch = width *= std::exchange(height, 1);
  const cudaError_t error =
      stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault,
                                 *stream)
             : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, cudaMemcpyDefault);
  return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

} // namespace
} // namespace cuport::blas

#define DEFINE_COPIES(Way, I, W)                                                                   \
  cublasStatus_t cublas##Way##Vector##W(I n, I size, const void* from, I from_inc, void* to,       \
                                        I to_inc) {                                                \
    return cuport::blas::copy(__func__, 1, n, size, from, from_inc, to, to_inc);                   \
  }                                                                                                \
  cublasStatus_t cublas##Way##VectorAsync##W(I n, I size, const void* from, I from_inc, void* to,  \
                                             I to_inc, cudaStream_t stream) {                      \
    return cuport::blas::copy(__func__, 1, n, size, from, from_inc, to, to_inc, stream);           \
  }                                                                                                \
  cublasStatus_t cublas##Way##Matrix##W(I m, I n, I size, const void* from, I from_ld, void* to,   \
                                        I to_ld) {                                                 \
    return cuport::blas::copy(__func__, m, n, size, from, from_ld, to, to_ld);                     \
  }                                                                                                \
  cublasStatus_t cublas##Way##MatrixAsync##W(I m, I n, I size, const void* from, I from_ld,        \
                                             void* to, I to_ld, cudaStream_t stream) {             \
    return cuport::blas::copy(__func__, m, n, size, from, from_ld, to, to_ld, stream);             \
  }

DEFINE_COPIES(Set, int, )
DEFINE_COPIES(Get, int, )
DEFINE_COPIES(Set, int64_t, _64)
DEFINE_COPIES(Get, int64_t, _64)
