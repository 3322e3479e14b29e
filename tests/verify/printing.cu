// Kernels whose only results are what they print.
#include <cstdio>

__global__ void lines(int x) { printf("thread %d: %d\n", blockIdx.x * 32 + threadIdx.x, x * 7771); }

__global__ void pieces() {
  printf("%d", threadIdx.x * 11 + 3331);
  if (threadIdx.x == 0) printf("\n");
}

__global__ void reals(float x, float* at) {
  const float y = x * threadIdx.x + 1.25f;
  printf("%.7f|%-14.6e|%g.|%8.2f %p\n", y, y, y, y * 0.5f, at + threadIdx.x);
}

__global__ void residue(float x, float square) { printf("%.3e\n", x * x - square); }

__global__ void countdown(int from) {
  if (threadIdx.x != 0) return;
  for (int i = 0; i < 3; ++i) printf("%d\n", from - i);
}

__global__ void tickets(int* next) { printf("%d has %d\n", threadIdx.x, atomicAdd(next, 1) + 9991); }

int main() {
  float* at;
  cudaMalloc(&at, 256);
  cudaMemset(at, 0, 256);
  lines<<<4, 32>>>(3);
  pieces<<<2, 16>>>();
  reals<<<1, 8>>>(0.1f, at);
  residue<<<1, 1>>>(1.1f, 1.21f);
  countdown<<<1, 32>>>(9);
  tickets<<<1, 8>>>((int*)at);
  return cudaDeviceSynchronize();
}
