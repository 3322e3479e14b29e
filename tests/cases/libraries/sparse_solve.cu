// flags: -lcusolver
// slow: gfx1100 specialized
// Poisson's equation on a small grid, by the sparse factorisations that run on the device.
#include "../check.h"
#include <cusolverSp.h>

int main() {
  const int side = 4, n = side * side;
  const auto x = sample<double>(n, -9, 9);
  std::vector<int> offsets = {0}, columns;
  std::vector<double> values, b(n);
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) {
      if (abs(i / side - j / side) + abs(i % side - j % side) > 1) continue;
      columns.push_back(j);
      values.push_back(i == j ? 4 : -1);
      b[i] += values.back() * x[j];
    }
    offsets.push_back(columns.size());
  }
  cudaStream_t stream;
  cusolverSpHandle_t handle;
  cusparseMatDescr_t form;
  CUDA_OK(cudaStreamCreate(&stream));
  CUDA_OK(cusolverSpCreate(&handle));
  CUDA_OK(cusolverSpSetStream(handle, stream));
  CUDA_OK(cusparseCreateMatDescr(&form));
  for (const auto solve : {cusolverSpDcsrlsvchol, cusolverSpDcsrlsvqr}) {
    double *solution = device_array<double>(n);
    int singularity = 0;
    CUDA_OK(solve(handle, n, values.size(), form, upload(values), upload(offsets), upload(columns),
                  upload(b), 1e-12, 2, solution, &singularity));
    CHECK_EQ(singularity, -1);
    const auto got = download(solution, n);
    for (int i = 0; i < n; ++i) CHECK_NEAR(got[i], x[i], 1e-12);
  }
  CUDA_OK(cusolverSpDestroy(handle));
  puts("PASS");
}
