// Counts bytes in two ways: with atomics in global memory, and in shared memory first.
//
//   histogram COUNT
#include "../common/common.h"

constexpr int kBins = 256;
constexpr int kBlocks = 64;

__global__ void count_globally(const unsigned char* bytes, int count, unsigned* bins) {
  for (int i = blockIdx.x * kBins + threadIdx.x; i < count; i += kBlocks * kBins)
    atomicAdd(&bins[bytes[i]], 1u);
}

__global__ void count_in_blocks(const unsigned char* bytes, int count, unsigned* bins) {
  __shared__ unsigned own[kBins];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * kBins + threadIdx.x; i < count; i += kBlocks * kBins)
    atomicAdd(&own[bytes[i]], 1u);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

int main(int argc, char** argv) {
  const int count = count_argument(argc, argv, 1, 1 << 30);
  std::vector<unsigned char> bytes(count);
  std::vector<unsigned> expected(kBins);
  unsigned seed = 1;
  for (unsigned char& byte : bytes) {
    seed = seed * 1664525u + 1013904223u;
    ++expected[byte = seed >> 24];
  }
  const unsigned char* input = upload(bytes);
  unsigned* first = upload(std::vector<unsigned>(kBins));
  unsigned* second = upload(std::vector<unsigned>(kBins));

  std::printf("global took %.4f ms\n",
              milliseconds([&] { count_globally<<<kBlocks, kBins>>>(input, count, first); }));
  std::printf("shared took %.4f ms\n",
              milliseconds([&] { count_in_blocks<<<kBlocks, kBins>>>(input, count, second); }));
  return conclude(download(first, kBins) == expected && download(second, kBins) == expected);
}
