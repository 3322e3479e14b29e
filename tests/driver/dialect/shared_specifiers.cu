// `__device__ __shared__`, and `extern __shared__` with a size.
#include "expect.h"

__global__ void exchange(int* out) {
  __device__ __shared__ int first[2];
  extern __shared__ int second[2];
  first[threadIdx.x] = 1 + threadIdx.x;
  second[threadIdx.x] = 10 + threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = first[1] + second[1];
}

int main() {
  EXPECT(result_of(exchange, 2) == 13);
  puts("PASS");
}
