// What the example's programs share: arguments, arrays on the device, and a clock.
#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(2);
}

inline int count_argument(int argc, char** argv, int position, long most) {
  const long value = position < argc ? std::strtol(argv[position], nullptr, 10) : 0;
  if (value >= 1 && value <= most) return int(value);
  std::fprintf(stderr, "argument %d must be a number from 1 to %ld\n", position, most);
  std::exit(2);
}

template <class T> T* upload(const std::vector<T>& values) {
  T* memory = nullptr;
  check(cudaMalloc(&memory, values.size() * sizeof(T)));
  check(cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return memory;
}

template <class T> std::vector<T> download(const T* memory, size_t count) {
  std::vector<T> values(count);
  check(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

// By the host's clock and with no warm-up, as most benchmarks time their kernels.
template <class Work> double milliseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  const auto stop = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::milli>(stop - start).count();
}

inline int conclude(bool is_right) {
  std::puts(is_right ? "PASS" : "FAIL");
  return is_right ? 0 : 1;
}
