// A driver's compiler neither seeds nor draws from the generator that the program has seeded.
#include "../../cases/check.h"
#include <cstdlib>

__global__ void put(int* out, int value) { *out = value; }

int main() {
  srand(2);
  const int first = rand();
  const int second = rand();
  srand(2);
  int* number = nullptr;
  CUDA_OK(cudaMalloc(&number, sizeof(int)));
  put<<<1, 1>>>(number, rand());
  int drawn = 0;
  CUDA_OK(cudaMemcpy(&drawn, number, sizeof drawn, cudaMemcpyDeviceToHost));
  CHECK(drawn == first);
  CHECK(rand() == second);
  puts("PASS");
}
