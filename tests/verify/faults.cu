// Kernels for verify_test.py to plant faults in. Each launch feeds the next where it can, so a fault
// that spread would be blamed on two.
#include "common.cuh"

#include <cuda_fp16.h>

struct Particle {
  char tag;
  double mass;
  float position[3];
};

struct Rows {
  int count;
  int** rows;
};

__device__ int totals[4];
__constant__ int weights[3] = {1, 10, 100};

__global__ void scale(float* out, const float* in, int n) {
  const int i = INDEX;
  if (i < n) out[i] = 2.5f * in[i];
}

// Tiny and huge values side by side.
__global__ void extremes(float* out, const float* in, int n) {
  const int i = INDEX;
  if (i < n) out[i] = i % 2 == 0 ? 1e-30f * in[i] : 1e30f * in[i];
}

__global__ void dot(float* out, const float* a, const float* b, int depth) {
  const int row = INDEX;
  float sum = 0;
  for (int k = 0; k < depth; ++k) sum += a[row * depth + k] * b[k];
  out[row] = sum;
}

__global__ void transpose(int* out, const int* in, int side) {
  const int row = blockIdx.x, column = threadIdx.x;
  if (column < side) out[column * side + row] = in[row * side + column] >> 2;
}

__global__ void neighbours(int* out, const int* in) {
  __shared__ int tile[kBlock];
  tile[threadIdx.x] = in[INDEX];
  __syncthreads();
  out[INDEX] = __shfl_xor_sync(~0u, tile[kBlock - 1 - threadIdx.x], 1);
}

__global__ void advance(Particle* particles, __half* heights, int n) {
  const int i = INDEX;
  if (i >= n) return;
  particles[i].mass = particles[i].mass * 0.3;
  particles[i].position[2] += 0.75f;
  heights[i] = __float2half(particles[i].position[0] * 3.0f);
}

__global__ void gather(Rows table, cudaTextureObject_t texture, void* out) {
  const int i = INDEX;
  table.rows[i % table.count][i / table.count] = weights[i % 3] + i;
  ((float*)out)[i] = tex1Dfetch<float>(texture, i) * 7.0f;
  if (i < 4) totals[i] = i + 5;
}

__global__ void compact(int* kept, int* count, float* total, const float* in, int n) {
  const int i = INDEX;
  if (i >= n || in[i] < 0) return;
  kept[atomicAdd(count, 1)] = i;
  atomicAdd(total, in[i]);
}

int main() {
  float *in = noisy(), *scaled = zeros<float>();
  scale<<<kGrid, kBlock>>>(scaled, in, kCount);
  extremes<<<kGrid, kBlock>>>(zeros<float>(), scaled, kCount);
  dot<<<1, kBlock>>>(zeros<float>(kBlock), noisy(kBlock * 4096, 1, 1), noisy(4096, 1, 2), 4096);

  int *numbers = filled<int>(1024, [](int i) { return 7 * i - 3000; }), *turned = zeros<int>(1024);
  transpose<<<32, kBlock>>>(turned, numbers, 32);
  neighbours<<<4, kBlock>>>(zeros<int>(256), turned);

  const auto particle = [](int i) { return Particle{'p', 2.0 + noise(i), {noise(i), 1, 2}}; };
  advance<<<kGrid, kBlock>>>(filled<Particle>(kCount, particle), zeros<__half>(), kCount);

  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {in, cudaCreateChannelDesc<float>(), kCount * sizeof(float)};
  const cudaTextureDesc settings = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
  const Rows table = {4, filled<int*>(4, [](int) { return zeros<int>(20) + 4; })};
  gather<<<1, kBlock>>>(table, texture, zeros<float>(kBlock));

  compact<<<kGrid, kBlock>>>(zeros<int>(), zeros<int>(1), zeros<float>(1), in, kCount);
  return cudaDeviceSynchronize() != cudaSuccess;
}
