// Square products of cuBLAS and cuBLASLt, for the time of a first call and for 8-bit floats.
// sgemm.cpp measures the steady speed of the others over many shapes.
#include "trial.h"

#include <cublasLt.h>
#include <cublas_v2.h>

#include <chrono>
#include <cstdio>

namespace trial {
namespace {

// Prints how long the step takes, which a program would leave out of its timings.
void time_setup(const std::string& name, const Action& step) {
  CHECK(cudaDeviceSynchronize());
  const auto start = std::chrono::steady_clock::now();
  step();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  std::printf("%-34s takes %.1f ms\n", name.c_str(), time.count());
}

// Compares C w with op(A) (B w), where the weights w all differ. A is square, and C has `columns`.
template <class In, class Out>
double product_error(long n, long columns, bool is_transposed, const Array<In>& a,
                     const Array<In>& b, const Array<Out>& c) {
  const auto weighed = [&](const auto& matrix, long row) {
    double sum = 0;
    for (long j = 0; j < columns; ++j) sum += 1.0 * (columns + j) * matrix[j * n + row];
    return sum;
  };
  std::vector<double> x(n);
  in_parallel(n, [&](long row) { x[row] = weighed(b, row); });
  const auto wanted = [&](long row) {
    double sum = 0;
    for (long k = 0; k < n; ++k) sum += a[is_transposed ? row * n + k : k * n + row] * x[k];
    return sum;
  };
  c.download();
  return error_of(n, [&](long row) { return weighed(c, row); }, wanted);
}

template <class T, class Multiply>
void time_blas(cublasHandle_t handle, const std::string& name, int n, int columns,
               Multiply multiply) {
  if (!is_wanted(name)) return;
  const auto a = Array<T>::random(long{n} * n, 1), b = Array<T>::random(long{n} * columns, 2);
  const Array<T> c(b.size());
  const T one = 1, zero = 0;
  Case(name).run([&] { CHECK(multiply(handle, &one, a.device(), b.device(), &zero, c.device())); },
                 [&] { return product_error(n, columns, false, a, b, c); }, kLimit<T>);
}

// A is transposed, as 8-bit floats need, and the result is of floats.
template <class T> void time_lt(cublasLtHandle_t handle, const std::string& name, int n) {
  if (!is_wanted(name)) return;
  const auto a = Array<T>::random(long{n} * n, 1), b = Array<T>::random(a.size(), 2);
  const Array<float> c(a.size());
  const cublasOperation_t transposed = CUBLAS_OP_T;
  cublasLtMatmulDesc_t operation = nullptr;
  cublasLtMatrixLayout_t in = nullptr, out = nullptr;
  cublasLtMatmulPreference_t preference = nullptr;
  CHECK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CHECK(cublasLtMatrixLayoutCreate(&in, T::kType, n, n, n));
  CHECK(cublasLtMatrixLayoutCreate(&out, CUDA_R_32F, n, n, n));
  CHECK(cublasLtMatmulPreferenceCreate(&preference));
  const auto owners = {owning(operation, cublasLtMatmulDescDestroy),
                       owning(in, cublasLtMatrixLayoutDestroy),
                       owning(out, cublasLtMatrixLayoutDestroy),
                       owning(preference, cublasLtMatmulPreferenceDestroy)};
  const std::size_t room = 32 << 20;
  CHECK(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &transposed,
                                       sizeof transposed));
  CHECK(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                             &room, sizeof room));
  Case trial(name);
  cublasLtMatmulHeuristicResult_t best = {};
  int found = 0;
  time_setup("heuristic/" + name, [&] {
    CHECK(cublasLtMatmulAlgoGetHeuristic(handle, operation, in, in, out, out, preference, 1, &best,
                                         &found));
  });
  void* const workspace = trial.buffer(best.workspaceSize);
  const float one = 1, zero = 0;
  const auto call = [&] {
    CHECK(cublasLtMatmul(handle, operation, &one, a.device(), in, b.device(), in, &zero, c.device(),
                         out, c.device(), out, &best.algo, workspace, best.workspaceSize, nullptr));
  };
  trial.run(call, [&] { return product_error(n, n, true, a, b, c); }, kLimit<T>);
}

} // namespace

void time_matrix_products(int scale) {
  cublasHandle_t blas = nullptr;
  cublasLtHandle_t lt = nullptr;
  time_setup("cublasCreate", [&] { CHECK(cublasCreate(&blas)); });
  CHECK(cublasLtCreate(&lt));
  const auto owners = {owning(blas, cublasDestroy), owning(lt, cublasLtDestroy)};
  const int side = 1 << scale / 2;
  for (const int n : {side, side / 4, side * 3 / 4 - 16}) {
    const std::string size = '/' + std::to_string(n);
    const auto gemm = [n](auto routine) {
      return [=](auto handle, auto* alpha, auto* a, auto* b, auto* beta, auto* c) {
        return routine(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, alpha, a, n, b, n, beta, c, n);
      };
    };
    const auto gemv = [n](auto handle, auto* alpha, auto* a, auto* x, auto* beta, auto* y) {
      return cublasSgemv(handle, CUBLAS_OP_N, n, n, alpha, a, n, x, 1, beta, y, 1);
    };
    time_blas<float>(blas, "gemm/float" + size, n, n, gemm(cublasSgemm));
    time_blas<double>(blas, "gemm/double" + size, n, n, gemm(cublasDgemm));
    time_blas<float>(blas, "gemv/float" + size, n, 1, gemv);
    time_lt<Half>(lt, "lt/half" + size, n);
    time_lt<E4m3>(lt, "lt/e4m3" + size, n);
  }
}

} // namespace trial
