// A pool keeps freed memory up to its threshold, and gives it out again in the stream's order.
#include "../check.h"
#include <cstdint>

__global__ void add_into(int *total, int *scratch, int value) {
  scratch[threadIdx.x] = value;
  total[threadIdx.x] += scratch[threadIdx.x];
}

uint64_t bytes_of(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
  uint64_t bytes = 1;
  CUDA_OK(cudaMemPoolGetAttribute(pool, attribute, &bytes));
  return bytes;
}

int main() {
  constexpr size_t kBytes = 4 << 20;
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool, initial;
  cudaStream_t stream;
  uint64_t everything = UINT64_MAX;
  CUDA_OK(cudaStreamCreate(&stream));
  CUDA_OK(cudaMemPoolCreate(&pool, &properties));
  CUDA_OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &everything));
  CUDA_OK(cudaDeviceSetMemPool(0, pool));

  int *total = device_array<int>(32, 0), *scratch;
  for (int turn = 1; turn <= 20; ++turn) {
    CUDA_OK(cudaMallocAsync(&scratch, kBytes, stream));
    CHECK_EQ(bytes_of(pool, cudaMemPoolAttrUsedMemCurrent), kBytes);
    add_into<<<1, 32, 0, stream>>>(total, scratch, turn);
    CUDA_OK(cudaFreeAsync(scratch, stream));
  }
  CHECK_ALL(download(total, 32), std::vector<int>(32, 210));
  CUDA_OK(cudaStreamSynchronize(stream));
  CHECK_EQ(bytes_of(pool, cudaMemPoolAttrUsedMemCurrent), 0);
  CHECK(bytes_of(pool, cudaMemPoolAttrReservedMemCurrent) >= kBytes);
  CHECK(bytes_of(pool, cudaMemPoolAttrReservedMemHigh) < 10 * kBytes);
  CUDA_OK(cudaMemPoolTrimTo(pool, 0));
  CHECK_EQ(bytes_of(pool, cudaMemPoolAttrReservedMemCurrent), 0);

  // Memory outlives its pool.
  CUDA_OK(cudaMallocFromPoolAsync(&scratch, 128, pool, stream));
  CUDA_OK(cudaMemPoolDestroy(pool));
  add_into<<<1, 32, 0, stream>>>(total, scratch, 5);
  CHECK_ALL(download(scratch, 32), std::vector<int>(32, 5));
  CUDA_OK(cudaFree(scratch));
  CUDA_OK(cudaDeviceGetDefaultMemPool(&initial, 0));
  CUDA_OK(cudaDeviceGetMemPool(&pool, 0));
  CHECK(pool == initial);
  CHECK_EQ(cudaMemPoolDestroy(initial), cudaErrorInvalidValue);
  puts("PASS");
}
