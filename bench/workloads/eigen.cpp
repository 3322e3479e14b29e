// Eigen chooses its instructions when it is compiled, so this file alone is built for AVX2.
#include "bench/workloads/engine.h"
#include "bench/workloads/host.h"
#include "bench/workloads/libraries.h"

#include <Eigen/SparseCore>

namespace cuport::bench {
namespace {

void require_avx2() {
  if (!has_avx2()) throw Unfit("Eigen was built for AVX2, which this processor lacks");
}

template <class T>
[[gnu::noinline]] void multiply_band(Eigen::Index rows, int n, int k, const T* a, const T* b,
                                     T* c) {
  using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  Eigen::Map<Matrix>(c, rows, n).noalias() =
      Eigen::Map<const Matrix>(a, rows, k) * Eigen::Map<const Matrix>(b, k, n);
}

} // namespace

template <class T> void eigen_multiply(int m, int n, int k, const T* a, const T* b, T* c) {
  require_avx2();
  parallel_for(m, [=](std::size_t first, std::size_t end) {
    multiply_band(static_cast<Eigen::Index>(end - first), n, k, a + first * k, b, c + first * n);
  });
}
template void eigen_multiply(int, int, int, const int*, const int*, int*);
template void eigen_multiply(int, int, int, const float*, const float*, float*);
template void eigen_multiply(int, int, int, const double*, const double*, double*);

void eigen_spmv(int rows, int columns, const int* starts, const int* indices, const float* values,
                const float* x, float* y) {
  require_avx2();
  parallel_for(rows, [=](std::size_t first, std::size_t end) {
    const auto count = static_cast<Eigen::Index>(end - first);
    const Eigen::Map<const Eigen::SparseMatrix<float, Eigen::RowMajor>> band(
        count, columns, starts[end] - starts[first], starts + first, indices, values);
    Eigen::Map<Eigen::VectorXf>(y + first, count).noalias() =
        band * Eigen::Map<const Eigen::VectorXf>(x, columns);
  });
}

} // namespace cuport::bench
