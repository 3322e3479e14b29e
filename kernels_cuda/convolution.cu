// A square filter over an image of floats or halves. Sums are in float, and the image's edge
// repeats outwards.
#include <cuda_fp16.h>

template <int kSide> struct Filter {
  float weights[kSide * kSide];
};

__device__ inline int clamped(int index, int count) { return min(max(index, 0), count - 1); }

// Each thread loads all of its neighbourhood from global memory.
template <class T, int kSide>
__global__ void convolve_global(int width, int height, Filter<kSide> filter, const T* in, T* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float sum = 0.0f;
#pragma unroll
  for (int j = 0; j < kSide; ++j) {
    const T* row = in + clamped(y + j - kSide / 2, height) * width;
#pragma unroll
    for (int i = 0; i < kSide; ++i)
      sum += filter.weights[j * kSide + i] * float(row[clamped(x + i - kSide / 2, width)]);
  }
  out[y * width + x] = T(sum);
}

// The block stages its pixels and their border in shared memory.
template <class T, int kSide>
__global__ void convolve_shared(int width, int height, Filter<kSide> filter, const T* in, T* out) {
  extern __shared__ float tile[];
  const int tile_width = blockDim.x + kSide - 1;
  const int tile_height = blockDim.y + kSide - 1;
  const int left = blockIdx.x * blockDim.x;
  const int top = blockIdx.y * blockDim.y;
  for (int j = threadIdx.y; j < tile_height; j += blockDim.y) {
    const T* row = in + clamped(top + j - kSide / 2, height) * width;
    for (int i = threadIdx.x; i < tile_width; i += blockDim.x)
      tile[j * tile_width + i] = float(row[clamped(left + i - kSide / 2, width)]);
  }
  __syncthreads();

  const int x = threadIdx.x, y = threadIdx.y;
  if (left + x >= width || top + y >= height) return;
  float sum = 0.0f;
#pragma unroll
  for (int j = 0; j < kSide; ++j) {
#pragma unroll
    for (int i = 0; i < kSide; ++i)
      sum += filter.weights[j * kSide + i] * tile[(y + j) * tile_width + x + i];
  }
  out[(top + y) * width + left + x] = T(sum);
}

// The texture unit clamps, converts halves, and caches in two dimensions.
template <class T, int kSide>
__global__ void convolve_texture(int width, int height, Filter<kSide> filter,
                                 cudaTextureObject_t in, T* out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const float left = x - kSide / 2 + 0.5f;
  const float top = y - kSide / 2 + 0.5f;
  float sum = 0.0f;
#pragma unroll
  for (int j = 0; j < kSide; ++j) {
#pragma unroll
    for (int i = 0; i < kSide; ++i)
      sum += filter.weights[j * kSide + i] * tex2D<float>(in, left + i, top + j);
  }
  out[y * width + x] = T(sum);
}

template <class T, int kSide>
static void launch(bool shared, cudaTextureObject_t texture, dim3 block, int width, int height,
                   const float* weights, const void* in, void* out) {
  Filter<kSide> filter;
  for (int i = 0; i < kSide * kSide; ++i) filter.weights[i] = weights[i];
  const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  const size_t tile_bytes = (block.x + kSide - 1) * (block.y + kSide - 1) * sizeof(float);
  const T* from = static_cast<const T*>(in);
  T* to = static_cast<T*>(out);
  if (texture)
    convolve_texture<<<grid, block>>>(width, height, filter, texture, to);
  else if (shared)
    convolve_shared<<<grid, block, tile_bytes>>>(width, height, filter, from, to);
  else
    convolve_global<<<grid, block>>>(width, height, filter, from, to);
}

// `side` is 3, 5 or 9, and the weights are on the host. A texture stands in for `in`.
void launch_convolution(bool shared, unsigned long long texture, int block_width, int block_height,
                        int width, int height, int side, const float* weights, bool halves,
                        const void* in, void* out) {
  auto chosen = halves ? launch<__half, 9> : launch<float, 9>;
  if (side == 3) chosen = halves ? launch<__half, 3> : launch<float, 3>;
  if (side == 5) chosen = halves ? launch<__half, 5> : launch<float, 5>;
  chosen(shared, texture, dim3(block_width, block_height), width, height, weights, in, out);
}
