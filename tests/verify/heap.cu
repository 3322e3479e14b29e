// All that `allocate` computes lies in the heap, and its one address is the same in every order.
#include "common.cuh"

__global__ void allocate(int** block) {
  if (INDEX != 0) return;
  *block = (int*)malloc(sizeof(int));
  **block = 7;
}

__global__ void fetch(int* out, int** block) { *out = **block; }

int main() {
  int** block = zeros<int*>(1);
  allocate<<<kGrid, kBlock>>>(block);
  fetch<<<1, 1>>>(zeros<int>(1), block);
  return cudaDeviceSynchronize() != cudaSuccess;
}
