// Kernels allocate, keep and free memory, up to cudaLimitMallocHeapSize.
#include "../check.h"

struct Counted {
  int *count = nullptr;
  double weight = 1.5;
  __device__ ~Counted() { atomicAdd(count, 1); }
};

__global__ void fill(int **lists, int *lasts) {
  const int lane = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < 20; ++round) free(malloc(16 + 40 * ((lane + round) % 9)));
  lists[lane] = (int *)malloc((lane % 7 + 1) * sizeof(int));
  for (int i = 0; i <= lane % 7; ++i) lists[lane][i] = lane + i;
  lasts[lane] = lists[lane][lane % 7];
}
__global__ void drain(int **lists, int *sums) {
  const int lane = blockIdx.x * blockDim.x + threadIdx.x;
  sums[lane] = 0;
  for (int i = 0; i <= lane % 7; ++i) sums[lane] += lists[lane][i];
  free(lists[lane]);
}
__global__ void use_operators(int *out, int count) {
  Counted *objects = new Counted[count];
  int *listed = new int[count]{4, 5}, *one = new int(9);
  for (int i = 0; i < count; ++i) objects[i].count = out;
  out[0] = 0;
  out[1] = listed[1] + listed[count - 1] + *one + int(2 * objects[count - 1].weight);
  delete[] objects;
  delete[] listed;
  delete one;
  void *large = malloc(700 << 10), *refused = malloc(700 << 10);
  free(large);
  out[2] = large && !refused && malloc(700 << 10);
}

int main() {
  constexpr int kLanes = 192;
  CUDA_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20));
  int **lists = device_array<int *>(kLanes), *out = device_array<int>(kLanes);
  fill<<<3, 64>>>(lists, out);
  std::vector<int> want(kLanes);
  for (int lane = 0; lane < kLanes; ++lane) want[lane] = lane + lane % 7;
  CHECK_ALL(download(out, kLanes), want);
  drain<<<3, 64>>>(lists, out);
  want.assign(kLanes, 0);
  for (int lane = 0; lane < kLanes; ++lane)
    for (int i = 0; i <= lane % 7; ++i) want[lane] += lane + i;
  CHECK_ALL(download(out, kLanes), want);
  use_operators<<<1, 1>>>(out, 6);
  CHECK_ALL(download(out, 3), (std::vector<int>{6, 17, 1}));
  puts("PASS");
}
