// Kernels that each lean on one feature that CUDA and AMD's GPUs have in different forms.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ inline float warp_sum(float v) {
  for (int by = 16; by; by /= 2) v += __shfl_down_sync(~0u, v, by);
  return v;
}

// The textbook block reduction.
__global__ void shuffle_reduce(const float* in, float* out, int n) {
  __shared__ float partial[32];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v = warp_sum(i < n ? in[i] : 0);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x < 32) {
    v = warp_sum(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0) out[blockIdx.x] = v;
  }
}

__global__ void histogram_shared(const int* key, const float* weight, float* bins, int n) {
  __shared__ float own[64];
  if (threadIdx.x < 64) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&own[key[i]], weight[i]);
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void histogram_global(const int* key, const float* weight, float* bins, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[key[i]], weight[i]);
}

// Every thread adds to one place.
__global__ void one_total(const float* weight, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, weight[i]);
}

__global__ void packed_horner(const __half2* x, const __half2* c, __half2* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const __half2 v = x[i];
  __half2 sum = c[0];
  for (int k = 1; k < 16; ++k) sum = __hfma2(sum, v, c[k]);
  y[i] = sum;
}

__global__ void scalar_horner(const __half* x, const __half* c, __half* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const __half v = x[i];
  __half sum = c[0];
  for (int k = 1; k < 16; ++k) sum = __hadd(__hmul(sum, v), c[2 * k]);
  y[i] = sum;
}

__global__ void stored_half(const __half* x, __half* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = __float2half(3 * __half2float(x[i]) + 1);
}

// Threads past the end leave before the barriers.
__global__ void early_exit(const float* in, float* out, int n) {
  __shared__ float s[256];
  const int t = threadIdx.x, i = blockIdx.x * 256 + t;
  if (i >= n) return;
  s[t] = in[i];
  __syncthreads();
  for (int k = 128; k; k /= 2) {
    if (t < k && i + k < n) s[t] += s[t + k];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

// Producers and consumers, in whole waves, meet at different barriers.
__global__ void divergent_barrier(const float* in, float* out, int rounds) {
  __shared__ float s[128];
  const int t = threadIdx.x;
  if (t < 128) {
    for (int r = 0; r < rounds; ++r) {
      s[t] = in[(blockIdx.x * rounds + r) * 128 + t];
      __syncthreads();
      __syncthreads();
    }
  } else {
    float sum = 0;
    for (int r = 0; r < rounds; ++r) {
      __syncthreads();
      sum += s[255 - t];
      __syncthreads();
    }
    out[blockIdx.x * 128 + t - 128] = sum;
  }
}

// A warp for each row; warps past the last row leave.
__global__ void warp_rows(const float* in, float* out, int rows, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  float v = 0;
  for (int c = lane; c < columns; c += 32) v += in[row * columns + c];
  v = warp_sum(v);
  if (lane == 0) out[row] = v;
}

// Casts and shifts, for which cuport keeps CUDA's results out of range.
__global__ void casts(const float* in, const int* by, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = ((int)in[i] << by[i] % 8) + ((unsigned)(in[i] * 3) >> by[i]);
}

__global__ void histogram_double(const int* key, const float* weight, double* bins, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[key[i]], double(weight[i]));
}

__global__ void bfloat16_horner(const __nv_bfloat16* x, const __nv_bfloat16* c, __nv_bfloat16* y,
                                int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const __nv_bfloat16 v = x[i];
  __nv_bfloat16 sum = c[0];
  for (int k = 1; k < 16; ++k) sum = __hfma(sum, v, c[k]);
  y[i] = sum;
}

__global__ void stored_bfloat16(const __nv_bfloat16* x, __nv_bfloat16* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = __float2bfloat16(3 * __bfloat162float(x[i]) + 1);
}

// Each warp subtracts its largest value, as a softmax does, and adds its sum.
__global__ void butterflies(const float* in, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float largest = in[i], sum = in[i];
  for (int flip = 16; flip; flip /= 2)
    largest = fmaxf(largest, __shfl_xor_sync(~0u, largest, flip));
  for (int flip = 16; flip; flip /= 2) sum += __shfl_xor_sync(~0u, sum, flip);
  out[i] = in[i] - largest + sum;
}

__global__ void warp_scan(const int* in, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = in[i];
  for (int by = 1; by < 32; by *= 2) {
    const int before = __shfl_up_sync(~0u, sum, by);
    if (threadIdx.x % 32 >= by) sum += before;
  }
  out[i] = sum;
}

// Each warp counts its odd keys with one atomic, and its lanes find their places.
__global__ void compaction(const int* key, int* counts, int* places) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  const unsigned odd = __ballot_sync(~0u, key[i] % 2);
  int first = 0;
  if (lane == 0) first = atomicAdd(&counts[i / 32], __popc(odd));
  places[i] = __shfl_sync(~0u, first, 0) + __popc(odd & ((1u << lane) - 1));
}

__global__ void equal_keys(const int* key, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __popc(__match_any_sync(~0u, key[i]));
}

__global__ void block_count(const int* key, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __syncthreads_count(key[i] % 2);
}

__global__ void quantize(const float* in, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = __float2int_rn(__fdividef(in[i], in[0] * in[0] + 4));
}
