// What the programs that are verified have in common. None of them checks its own results.
#pragma once

#include <vector>

constexpr int kCount = 1000, kBlock = 64, kGrid = (kCount + kBlock - 1) / kBlock;

#define INDEX (int)(blockIdx.x * blockDim.x + threadIdx.x)

// From -1 to 1, the same everywhere.
inline float noise(unsigned i) {
  i = (i ^ i >> 7) * 2654435761u + 12345;
  i = (i ^ i >> 15) * 2246822519u;
  return (i >> 8) / 8388608.0f - 1;
}

template <class T, class Make> T* filled(int count, Make make) {
  std::vector<T> values;
  for (int i = 0; i < count; ++i) values.push_back(make(i));
  T* device = nullptr;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemcpy(device, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

template <class T> T* zeros(int count = kCount) {
  T* device = nullptr;
  cudaMalloc(&device, count * sizeof(T));
  cudaMemset(device, 0, count * sizeof(T));
  return device;
}

inline float* noisy(int count = kCount, float scale = 1, int seed = 0) {
  return filled<float>(count, [=](int i) { return scale * noise(i + 1000003 * seed); });
}
