// The work between "begin" and "end" must cost nothing extra on AMD's runtime: the card does not
// fall idle, kernels stay in order and in video memory, and freeing copies nothing.
#include "../../cases/check.h"

#include <cublas_v2.h>

constexpr size_t kLarge = 2 << 20; // Too large to share a slab.
constexpr int kRounds = 20;

__global__ void add_one(int* values) { ++values[threadIdx.x]; }

template <class Work> void spares(const char* name, Work work) {
  fprintf(stderr, "begin %s\n", name);
  work();
  fputs("end\n", stderr);
}

void launches_copies_and_events() {
  int *first = device_array<int>(kLarge), *second = device_array<int>(kLarge), *pinned = nullptr;
  CUDA_OK(cudaMallocHost(&pinned, 128));
  cudaEvent_t start, stop;
  CUDA_OK(cudaEventCreate(&start));
  CUDA_OK(cudaEventCreate(&stop));
  add_one<<<1, 32>>>(first);
  CUDA_OK(cudaDeviceSynchronize());
  pinned[0] = 0;
  spares("launches", [&] {
    for (int round = 0; round < kRounds; ++round) {
      CUDA_OK(cudaMemsetAsync(second, 0, 128));
      CUDA_OK(cudaMemcpyAsync(first, pinned, 128, cudaMemcpyHostToDevice));
      CUDA_OK(cudaEventRecord(start));
      add_one<<<1, 32>>>(first);
      add_one<<<1, 32>>>(second);
      CUDA_OK(cudaEventRecord(stop));
      CUDA_OK(cudaMemcpyAsync(pinned, first, 128, cudaMemcpyDeviceToHost));
    }
    CUDA_OK(cudaDeviceSynchronize());
    float milliseconds = 0;
    CUDA_OK(cudaEventElapsedTime(&milliseconds, start, stop));
    CUDA_OK(cudaFree(first));
    CUDA_OK(cudaFree(second));
  });
  CHECK_EQ(pinned[0], kRounds);
}

void managed_memory() {
  int* values = nullptr;
  CUDA_OK(cudaMallocManaged(&values, kLarge));
  values[0] = 0;
  add_one<<<1, 32>>>(values);
  spares("managed memory", [&] {
    for (int round = 1; round < kRounds; ++round) add_one<<<1, 32>>>(values);
    CUDA_OK(cudaDeviceSynchronize());
  });
  CHECK_EQ(values[0], kRounds);
}

void a_librarys_memory() {
  size_t free = 0, total = 0;
  CUDA_OK(cudaMemGetInfo(&free, &total));
  const size_t most = std::min(free / 8 * 7, size_t{5} << 29);
  cublasHandle_t handle;
  CUDA_OK(cublasCreate(&handle));
  float* vector = nullptr;
  CUDA_OK(cudaMalloc(&vector, most));
  CUDA_OK(cublasScopy(handle, 1, vector, 2, vector + 64, 2));
  CUDA_OK(cudaDeviceSynchronize());
  spares("freeing", [&] { CUDA_OK(cudaFree(vector)); });
  // Too small to reuse that memory, and too large to lie beside it.
  CUDA_OK(cudaMalloc(&vector, most / 4 * 3));
}

int main() {
  launches_copies_and_events();
  managed_memory();
  a_librarys_memory();
  puts("PASS");
}
