// The host, kernels, fills and host functions take turns to change a few words of a large managed
// allocation. The values are so few that a word often gets back one that it had before.
#include "../../cases/check.h"

constexpr int kWords = (1 << 18) + (1 << 14) + 3;
constexpr int kPlaces[] = {0, 16383, 16384, 100000, 200000, kWords - 1};

__global__ void exchange(int* words, int place, int value, int* before) {
  *before = words[place];
  words[place] = value;
}

int main() {
  int *words = nullptr, *before = device_array<int>(1);
  CUDA_OK(cudaMallocManaged(&words, kWords * sizeof(int)));
  std::vector<int> expected(kWords);
  std::copy(expected.begin(), expected.end(), words);
  unsigned seed = 1;
  const auto below = [&](unsigned limit) { return ((seed = seed * 1664525 + 1013904223) >> 16) % limit; };
  for (int round = 0; round < 40; ++round) {
    // The kernel undoes what the host has just done, in every other round.
    const int hosts = kPlaces[below(6)], kernels = round % 2 ? hosts : kPlaces[below(6)];
    const int value = round % 2 ? expected[hosts] : below(2);
    words[hosts] = expected[hosts] ^= 1;
    exchange<<<1, 1>>>(words, kernels, value, before);
    const int seen = expected[kernels];
    expected[kernels] = value;
    if (round % 5 == 4) {
      const int filled = kPlaces[below(6)];
      CUDA_OK(cudaMemsetAsync(words + filled, 0, sizeof(int)));
      expected[filled] = 0;
    }
    if (round % 13 == 12) CUDA_OK(cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr));
    CUDA_OK(cudaDeviceSynchronize());
    CHECK_EQ(download(before, 1)[0], seen);
    CHECK(std::equal(expected.begin(), expected.end(), words));
  }
  puts("PASS");
}
