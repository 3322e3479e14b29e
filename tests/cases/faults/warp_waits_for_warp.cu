// One warp waits for the next, in a loop with a vote. With 64 lanes the two share a wavefront, so
// the loop must let the other warp run.
#include <cstdio>

__global__ void hand_over(int* out, int producer) {
  __shared__ volatile int ready[2];
  const int warp = threadIdx.x / 32;
  if (threadIdx.x < 2) ready[threadIdx.x] = 0;
  __syncthreads();
  if (warp != producer) {
    while (__any_sync(~0u, ready[producer] == 0)) {
    }
  }
  ready[warp] = 1;
  out[threadIdx.x] = ready[producer];
}

int main() {
  int *out, sum = 0;
  cudaMallocManaged(&out, 64 * sizeof(int));
  hand_over<<<1, 64>>>(out, 1);
  cudaDeviceSynchronize();
  for (int i = 0; i < 64; ++i) sum += out[i];
  puts(sum == 64 ? "PASS" : "FAIL");
  return sum != 64;
}
