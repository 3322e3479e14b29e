// flags: -rdc=true
// Copies and fills that a kernel asks for run in order with its children.
#include "../check.h"
#include <string>

__device__ int seeds[4] = {1, 2, 3, 4};

__global__ void scale(int *values, bool doubles) { values[threadIdx.x] *= doubles ? 2 : 3; }

__global__ void arrange(int *values, int *errors) {
  constexpr size_t kRow = 4 * sizeof(int);
  *errors = cudaMemsetAsync(values, 0, 4 * kRow) != cudaSuccess;
  *errors += cudaMemcpyAsync(values + 12, values + 4, kRow, cudaMemcpyDeviceToDevice,
                             cudaStreamTailLaunch) != cudaSuccess;
  *errors += cudaMemcpyAsync(values, seeds, kRow, cudaMemcpyDeviceToDevice) != cudaSuccess;
  scale<<<1, 4>>>(values, true);
  *errors += cudaMemcpy2DAsync(values + 4, kRow, values, kRow / 2, kRow / 2, 2,
                               cudaMemcpyDeviceToDevice) != cudaSuccess;
  *errors += cudaMemset2DAsync(values + 7, kRow, 0xFF, sizeof(int), 2) != cudaSuccess;
}

// Each thread's record lands at a place that an atomic hands out.
__global__ void scale_rows(int *values) { scale<<<1, 4>>>(values + 4 * threadIdx.x, threadIdx.x % 2); }

__global__ void describe(cudaError_t error, char *texts) {
  for (const char *text : {cudaGetErrorName(error), cudaGetErrorString(error)})
    while (*text) *texts++ = *text++;
}

int main() {
  char *texts = device_array<char>(64, 0);
  describe<<<1, 1>>>(cudaErrorMemoryAllocation, texts);
  CHECK(download(texts, 64).data() == std::string("cudaErrorMemoryAllocationout of memory"));

  int *values = device_array<int>(16), *errors = device_array<int>(1);
  arrange<<<1, 1>>>(values, errors);
  CHECK_EQ(download(errors, 1)[0], 0);
  CHECK_ALL(download(values, 16), (std::vector<int>{2, 4, 6, 8, 2, 4, 0, -1, 6, 8, 0, -1, 2, 4, 0, -1}));
  scale_rows<<<1, 4>>>(values);
  CHECK_ALL(download(values, 16),
            (std::vector<int>{6, 12, 18, 24, 4, 8, 0, -2, 18, 24, 0, -3, 4, 8, 0, -2}));
  puts("PASS");
}
