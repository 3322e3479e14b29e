#define RADIUS 0x2
constexpr float kScale = 1e-1f; // One part in ten.

struct Range {
  int first, last; // Both included.
  __device__ bool holds(int i) const { return i >= first && i <= last; }
};

// One tile of the input is staged in shared memory.
template <int kTile> __global__ void blur(const float* __restrict__ in, float* out, Range range) {
  __shared__ float tile[kTile + 2 * RADIUS];
  const int x = blockIdx.x * kTile + threadIdx.x - RADIUS;
  tile[threadIdx.x] = range.holds(x) ? in[x] : 0.f; // Zero beyond the ends.
  __syncthreads();

  /* The threads at the edges only fetch. */
  if (threadIdx.x < RADIUS || threadIdx.x >= kTile + RADIUS) return;
  float sum = 0;
#pragma unroll
  for (int i = -RADIUS; i <= RADIUS; ++i) sum += std::fabs(tile[threadIdx.x + i]);
  out[x] = kScale * sum + (1 << (x & 7));
}

template __global__ void blur<16>(const float*, float*, Range);
