#include "forces.h"

constexpr int kTile = 128;

// Each block stages one tile of bodies at a time in shared memory.
__global__ void accelerate(const float4* bodies, float4* accelerations, int count) {
  __shared__ float4 tile[kTile];
  const int i = blockIdx.x * kTile + threadIdx.x;
  const float4 own = bodies[min(i, count - 1)];
  float4 sum = {0, 0, 0, 0};
  for (int first = 0; first < count; first += kTile) {
    const int j = first + threadIdx.x;
    tile[threadIdx.x] = j < count ? bodies[j] : make_float4(0, 0, 0, 0);
    __syncthreads();
    for (const float4& other : tile) {
      const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
      const float inverse = rsqrtf(x * x + y * y + z * z + kSoftening);
      const float pull = other.w * inverse * inverse * inverse;
      sum.x += pull * x;
      sum.y += pull * y;
      sum.z += pull * z;
    }
    __syncthreads();
  }
  if (i < count) accelerations[i] = sum;
}

void compute_accelerations(const float4* bodies, float4* accelerations, int count) {
  accelerate<<<(count + kTile - 1) / kTile, kTile>>>(bodies, accelerations, count);
}
