// Host-side tools for programs that check and time kernels, in ordinary CUDA.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CUDA_CHECK(call) check_cuda(call, #call)

inline void check_cuda(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
  std::exit(2);
}

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t size) : size_(size) { CUDA_CHECK(cudaMalloc(&data_, bytes())); }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    CUDA_CHECK(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }
  ~DeviceArray() { cudaFree(data_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  T* data() const { return data_; }
  void clear() { CUDA_CHECK(cudaMemset(data_, 0, bytes())); }
  // Floats become NaN, so an element that a kernel fails to write cannot pass a check.
  void poison() { CUDA_CHECK(cudaMemset(data_, 0xFF, bytes())); }

  std::vector<T> download() const {
    CUDA_CHECK(cudaGetLastError());
    std::vector<T> values(size_);
    CUDA_CHECK(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

private:
  size_t bytes() const { return size_ * sizeof(T); }

  T* data_ = nullptr;
  size_t size_;
};

// Repeatable whole numbers from `low` to `high`.
template <class T> std::vector<T> random_values(size_t count, int low, int high, unsigned seed) {
  std::vector<T> values(count);
  for (T& value : values) {
    seed = seed * 1664525u + 1013904223u;
    value = T(low + int((seed >> 8) * (high - low + 1ull) >> 24));
  }
  return values;
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

// The device's time for `work`, in milliseconds: the median of a few runs. The caller has run it
// once before, so nothing is built or loaded here.
template <class Work> double device_milliseconds(int runs, Work work) {
  cudaEvent_t start, stop;
  CUDA_CHECK(cudaEventCreate(&start));
  CUDA_CHECK(cudaEventCreate(&stop));
  std::vector<double> times;
  for (int run = 0; run < runs; ++run) {
    CUDA_CHECK(cudaEventRecord(start));
    work();
    CUDA_CHECK(cudaEventRecord(stop));
    CUDA_CHECK(cudaEventSynchronize(stop));
    CUDA_CHECK(cudaGetLastError());
    float time = 0;
    CUDA_CHECK(cudaEventElapsedTime(&time, start, stop));
    times.push_back(time);
  }
  CUDA_CHECK(cudaEventDestroy(start));
  CUDA_CHECK(cudaEventDestroy(stop));
  return median(times);
}

inline void print_device() {
  int device = 0;
  cudaDeviceProp properties;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaGetDeviceProperties(&properties, device));
  std::printf("device: %s\n", properties.name);
}

// Zero unless all of `text` is a number from 1 to `most`.
inline int parse_count(const char* text, long most) {
  char* end = nullptr;
  const long value = std::strtol(text, &end, 10);
  return *end == '\0' && value >= 1 && value <= most ? int(value) : 0;
}
