// flags: -lcusolver
// A system whose rows must be exchanged, solved in a stream of its own, and a Cholesky factor.
#include "../check.h"
#include <cusolverDn.h>

int main() {
  const int n = 24;
  auto a = sample<double>(n * n, -3, 3);
  const auto x = sample<double>(n, -9, 9, 2);
  std::vector<double> b(n);
  for (int i = 0; i < n; ++i) {
    a[(i * 5 + 3) % n * n + i] = 100;
    for (int j = 0; j < n; ++j) b[i] += a[j * n + i] * x[j];
  }
  double *matrix = upload(a), *solution = upload(b);
  int *pivots = device_array<int>(n), *info = device_array<int>(1), size = 0;
  cudaStream_t stream;
  cusolverDnHandle_t handle;
  CUDA_OK(cudaStreamCreate(&stream));
  CUDA_OK(cusolverDnCreate(&handle));
  CUDA_OK(cusolverDnSetStream(handle, stream));
  CUDA_OK(cusolverDnDgetrf_bufferSize(handle, n, n, matrix, n, &size));
  CUDA_OK(cusolverDnDgetrf(handle, n, n, matrix, n, device_array<double>(size), pivots, info));
  CHECK_EQ(download(info, 1)[0], 0);
  CUDA_OK(cusolverDnDgetrs(handle, CUBLAS_OP_N, n, 1, matrix, n, pivots, solution, n, info));
  const auto got = download(solution, n);
  for (int i = 0; i < n; ++i) CHECK_NEAR(got[i], x[i], 1e-12);
  // That of min(i, j) + 1 is all ones.
  const int m = 40;
  std::vector<double> stairs(m * m);
  for (int k = 0; k < m * m; ++k) stairs[k] = std::min(k % m, k / m) + 1;
  matrix = upload(stairs);
  CUDA_OK(cusolverDnDpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, m, matrix, m, &size));
  CUDA_OK(cusolverDnDpotrf(handle, CUBLAS_FILL_MODE_LOWER, m, matrix, m, device_array<double>(size), size, info));
  const auto factor = download(matrix, m * m);
  for (int k = 0; k < m * m; ++k) CHECK_NEAR(factor[k], k % m < k / m ? stairs[k] : 1, 1e-12);
  CUDA_OK(cusolverDnDestroy(handle));
  puts("PASS");
}
