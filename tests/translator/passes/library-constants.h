// Stands for a library, in library-constants.cu.
#pragma once
#pragma clang system_header

__device__ inline bool is_aligned(const int*) { return false; }

__device__ inline void store_either(int* out) {
  if (!is_aligned(out)) {
    *out = is_aligned(out) ? out[1] : 2;
    return;
  }
  __syncthreads();
}

template <class T> __device__ void store_later_words(int* out) {
  constexpr int kWords = (sizeof(T) + sizeof(int) - 1) / sizeof(int);
  for (int word = 1; word < kWords; ++word) out[word] = 0;
}

__device__ inline void store_in_order(int* out, int order) {
  switch (order) {
  case 1: __threadfence();
  case 0: *out = 1; break;
  default: __trap();
  }
}
