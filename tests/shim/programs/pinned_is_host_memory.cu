// Pinned memory is the host's, so it leaves a card's free memory as it was.
#include "../../cases/check.h"

int main() {
  const size_t bytes = size_t{1} << 30;
  size_t before = 0, after = 0, total = 0;
  CUDA_OK(cudaMemGetInfo(&before, &total));
  void *pinned = nullptr;
  CUDA_OK(cudaMallocHost(&pinned, bytes));
  CUDA_OK(cudaMemGetInfo(&after, &total));
  CHECK(after + bytes / 4 > before); // Page tables take a little.
  CUDA_OK(cudaFreeHost(pinned));
  puts("PASS");
}
