// What only real CUDA shows. samples/h100-v1.rec is this program's run on an H100:
//
//   cuport verify real_cuda.cu --record samples/h100-v1.rec
#include "common.cuh"

#include <cublas_v2.h>

// A whole number of CUDA's units of allocation, so that arrays lie end to end.
constexpr int kLength = 256;

__global__ void count_from_one(const float* in, float* out) {
  const int i = INDEX + 1;
  out[i] = 3.0f * in[i];
}

__global__ void read_backwards(const float* end, float* out) { out[INDEX] = end[-1 - INDEX]; }

__constant__ float weights[2];
__device__ int visits;

__global__ void follow(float* const* rows, float* out) {
  out[INDEX] = weights[0] * rows[0][INDEX] + weights[1] * rows[1][INDEX];
  atomicAdd(&visits, 1);
}

__global__ void compact(const float* in, float* kept, int* count) {
  if (in[INDEX] > 0) kept[atomicAdd(count, 1)] = in[INDEX];
}

template <class Action> __global__ void each(Action action) { action(INDEX); }

__global__ void resample(cudaTextureObject_t image, const float* at, float* out) {
  out[INDEX] = tex2D<float>(image, 8 + 8 * at[INDEX], 8 + 8 * at[kLength - 1 - INDEX]);
}

using Function = float (*)(float);
__device__ float doubled(float x) { return 2 * x; }
__global__ void choose(Function* function) { *function = doubled; }
__global__ void call(const Function* function, float* data) { *data = (*function)(*data); }

// Random bits, but for the one that would make a half infinite.
static cudaTextureObject_t filtered(int bits, cudaChannelFormatKind kind) {
  constexpr int kSide = 16;
  const bool is_real = kind == cudaChannelFormatKindFloat;
  unsigned short texels[kSide * kSide];
  for (int i = 0; i < kSide * kSide; ++i) texels[i] = int(32768 * noise(i)) & ~(is_real << 14);
  const cudaChannelFormatDesc format = {bits, 0, 0, 0, kind};
  const int row = kSide * bits / 8;
  cudaResourceDesc resource = {};
  cudaMallocArray(&resource.res.array.array, &format, kSide, kSide);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, row, row, kSide, cudaMemcpyHostToDevice);
  cudaTextureDesc settings = {};
  settings.filterMode = cudaFilterModeLinear;
  settings.readMode = is_real ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
  return texture;
}

int main() {
  cublasHandle_t handle;
  cublasCreate(&handle);
  float* const a = noisy(kLength);
  float* const b = noisy(kLength, 1, 1);
  float* const c = noisy(kLength, 1, 2);
  float product = 0;
  cublasSdot(handle, kLength, a, 1, b, 1, &product);

  constexpr int kBlocks = kLength / kBlock;
  count_from_one<<<kBlocks, kBlock>>>(b - 1, c - 1);
  read_backwards<<<kBlocks, kBlock>>>(a + kLength, c);
  const float values[] = {0.5f, 4};
  cudaMemcpyToSymbol(weights, values, sizeof values);
  follow<<<kBlocks, kBlock>>>(filled<float*>(2, [=](int i) { return i ? a : b; }), c);
  compact<<<kBlocks, kBlock>>>(a, zeros<float>(kLength), zeros<int>(1));
  each<<<kBlocks, kBlock>>>([=] __host__ __device__(int i) { c[i] = product + kLength * b[i]; });
  for (const int bits : {8, 16})
    for (const auto kind : {cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned})
      resample<<<kBlocks, kBlock>>>(filtered(bits, kind), a, c);
  resample<<<kBlocks, kBlock>>>(filtered(16, cudaChannelFormatKindFloat), a, c);
  Function* const function = zeros<Function>(1);
  choose<<<1, 1>>>(function);
  call<<<1, 1>>>(function, c);
  return cudaDeviceSynchronize();
}
