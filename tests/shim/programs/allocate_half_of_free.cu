// One allocation may take over half of the memory that cudaMemGetInfo calls free.
#include "../../cases/check.h"

__global__ void mark_ends(char *bytes, size_t size) { bytes[0] = 3, bytes[size - 1] = 7; }

int main() {
  size_t available, total;
  CUDA_OK(cudaMemGetInfo(&available, &total));
  const size_t size = available / 100 * 55;
  char *bytes;
  CUDA_OK(cudaMalloc(&bytes, size));
  mark_ends<<<1, 1>>>(bytes, size);
  CHECK_EQ(download(bytes, 1)[0], 3);
  CHECK_EQ(download(bytes + size - 1, 1)[0], 7);
  CUDA_OK(cudaMemset(bytes + size - 40, 5, 39));
  CUDA_OK(cudaMemcpy(bytes + 1, bytes + size - 2, 2, cudaMemcpyDeviceToDevice));
  CHECK_ALL(download(bytes, 3), (std::vector<char>{3, 5, 7}));
  char *const far = bytes + size - 20000, rows[] = {1, 2, 3, 4}, back[4] = {};
  CUDA_OK(cudaMemset(far, 9, 10000));
  CUDA_OK(cudaMemset2D(far + 1, 4, 8, 1, 2));
  CUDA_OK(cudaMemcpy2D(far + 2, 4, rows, 2, 2, 2, cudaMemcpyHostToDevice));
  CUDA_OK(cudaMemcpy2D(far + 8, 2, far + 3, 4, 1, 2, cudaMemcpyDeviceToDevice));
  CHECK_ALL(download(far, 12), (std::vector<char>{9, 8, 1, 2, 9, 8, 3, 4, 2, 9, 4, 9}));
  CUDA_OK(cudaMemcpy2D(back, 2, far + 1, 4, 2, 2, cudaMemcpyDeviceToHost));
  CHECK(back[0] == 8 && back[1] == 1 && back[2] == 8 && back[3] == 3);
  CUDA_OK(cudaFree(bytes));
  puts("PASS");
}
