// Results that may differ between any two right implementations, and pointers that are hard to move.
#include "common.cuh"

#include <cstdio>
#include <cublas_v2.h>

struct Padded {
  char flag;
  int value;
  short rest;
};

struct Node {
  Node* next;
  int value;
};

// What is left is the rounding error of a product, or of a library function.
__global__ void cancels(float* out, int* escapes, const float* in, int n) {
  const int i = INDEX;
  if (i >= n) return;
  const float x = in[i], square = __fmul_rn(x, x), step = 0.1f * i;
  out[3 * i] = x * x - square;
  out[3 * i + 1] = expf(1e-4f * x) - 1;
  out[3 * i + 2] = sinf(step) * sinf(step) + cosf(step) * cosf(step) - 1;
  int count = 0;
  for (float y = 0.5f + 0.4f * x; count < 200 && y < 0.999f; ++count) y = 4 * y - 4 * y * y;
  escapes[i] = count;
}

__global__ void unwritten(Padded* out, int* copy, float* special) {
  __shared__ int tile[kBlock];
  Padded padded;
  padded.flag = 1;
  padded.value = INDEX;
  padded.rest = 2;
  out[INDEX] = padded;
  if (threadIdx.x < 10) tile[threadIdx.x] = 1;
  __syncthreads();
  copy[INDEX] = tile[threadIdx.x];
  special[INDEX] = threadIdx.x % 2 == 0 ? sqrtf(special[INDEX] - 1) : -1 / special[INDEX];
}

// The host has carved one allocation into arrays.
__global__ void pointers(Node* list, const int* begin, const int* end, int** found, size_t hidden) {
  if (INDEX != 0) return;
  for (Node* node = list; node != nullptr; node = node->next) node->value *= 2;
  for (const int* at = begin; at != end; ++at) list->value += *at;
  *found = &list->next->value;
  *(float*)hidden += 0.1f;
}

__global__ void step(int* counter) { ++counter[INDEX]; }

int main(int argc, char** argv) {
  cancels<<<kGrid, kBlock>>>(zeros<float>(3 * kCount), zeros<int>(), noisy(), kCount);
  unwritten<<<1, kBlock>>>(zeros<Padded>(kBlock), zeros<int>(kBlock), zeros<float>(kBlock));

  Node* list = nullptr;
  for (int i = 0; i < 5; ++i) list = filled<Node>(1, [&](int) { return Node{list, i}; });
  int* arena = filled<int>(128, [](int i) { return i; });
  pointers<<<1, kBlock>>>(list, arena + 8, arena + 128, (int**)arena, (size_t)(noisy() + 3));

  cublasHandle_t handle;
  cublasCreate(&handle);
  float product = 0;
  cublasSdot(handle, 4096, noisy(4096), 1, noisy(4096, 1, 1), 1, &product);

  int* counter = zeros<int>(kBlock);
  for (int i = 0; i < (argc > 1 ? atoi(argv[1]) : 1); ++i) step<<<1, kBlock>>>(counter);
  cudaDeviceSynchronize();
  puts("the program's own output");
  fflush(stdout);
  if (argc > 2 && argv[2][0] == 'a') abort();
  if (argc > 2) getchar();
}
