// flags: -Xcompiler -fopenmp-simd
// -fopenmp-simd is for the host compiler alone, and a source with kernels builds under it.
#include "../../cases/check.h"

__global__ void squares(int *out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
  int *out = device_array<int>(10), sum = 0;
  squares<<<1, 10>>>(out);
  const auto got = download(out, 10);
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < 10; ++i) sum += got[i];
  CHECK_EQ(sum, 285);
  puts("PASS");
}
