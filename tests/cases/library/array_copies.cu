// flags: -Wno-deprecated-declarations
// Copies of parts of an array reach both later copies and textures, and bad calls get CUDA's codes.
#include "../check.h"
#include <algorithm>

#define CHECK_FAILS(call, code)                                                                    \
  do {                                                                                             \
    CHECK_EQ(call, code);                                                                          \
    cudaGetLastError();                                                                            \
  } while (false)

constexpr int kWidth = 6, kHeight = 4, kRow = kWidth * sizeof(int);

__global__ void read_all(cudaTextureObject_t texture, int* out) {
  out[threadIdx.y * kWidth + threadIdx.x] = tex2D<int>(texture, threadIdx.x, threadIdx.y);
}

void check_holds(cudaArray_t array, cudaTextureObject_t texture, const std::vector<int>& want) {
  std::vector<int> copied(want.size());
  CUDA_OK(cudaMemcpy2DFromArray(copied.data(), kRow, array, 0, 0, kRow, kHeight,
                                cudaMemcpyDeviceToHost));
  CHECK_ALL(copied, want);
  int* out = device_array<int>(want.size());
  read_all<<<1, dim3(kWidth, kHeight)>>>(texture, out);
  CHECK_ALL(download(out, want.size()), want);
}

void check_copies(cudaArray_t array, cudaArray_t other, cudaTextureObject_t texture) {
  auto want = sample<int>(kWidth * kHeight, -999, 999);
  const auto fresh = sample<int>(kWidth * kHeight, 1000, 9999, 2);
  CUDA_OK(cudaMemcpyToArray(array, 0, 0, want.data(), kRow * kHeight, cudaMemcpyHostToDevice));
  check_holds(array, texture, want);

  cudaStream_t stream;
  CUDA_OK(cudaStreamCreate(&stream));
  CUDA_OK(cudaMemcpy2DToArrayAsync(array, 8, 1, upload(fresh), kRow, 12, 2,
                                   cudaMemcpyDeviceToDevice, stream));
  for (int i = 0; i < 6; ++i)
    want[(1 + i / 3) * kWidth + 2 + i % 3] = fresh[i / 3 * kWidth + i % 3];
  check_holds(array, texture, want);

  CUDA_OK(cudaMemcpyToArray(array, 16, 0, fresh.data(), 40, cudaMemcpyHostToDevice));
  std::copy_n(fresh.begin(), 10, want.begin() + 4);
  check_holds(array, texture, want);

  CUDA_OK(cudaMemcpy2DToArray(other, 0, 0, fresh.data(), kRow, kRow, kHeight, cudaMemcpyDefault));
  cudaMemcpy3DParms copy = {};
  copy.srcArray = other, copy.srcPos = {1, 0, 0};
  copy.dstArray = array, copy.dstPos = {4, 2, 0};
  copy.extent = {2, 2, 1}, copy.kind = cudaMemcpyDeviceToDevice;
  CUDA_OK(cudaMemcpy3D(&copy));
  for (int i = 0; i < 4; ++i)
    want[(2 + i / 2) * kWidth + 4 + i % 2] = fresh[i / 2 * kWidth + 1 + i % 2];
  check_holds(array, texture, want);
}

void check_errors(cudaArray_t array) {
  cudaArray_t unmade = nullptr;
  const auto three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  const auto one = cudaCreateChannelDesc<float>();
  CHECK_FAILS(cudaMallocArray(&unmade, &three, 4, 4), cudaErrorInvalidChannelDescriptor);
  CHECK_FAILS(cudaMallocArray(&unmade, &one, 0, 4), cudaErrorInvalidValue);
  CHECK_FAILS(cudaMallocArray(&unmade, &one, 1 << 20, 4), cudaErrorInvalidValue);
  CUDA_OK(cudaFreeArray(nullptr));

  char* memory = device_array<char>(1024);
  CHECK_FAILS(cudaMemcpy2DToArray(array, 4, 0, memory, 64, kRow, 2, cudaMemcpyDeviceToDevice),
              cudaErrorInvalidValue);
  CHECK_FAILS(cudaMemcpy2DToArray(array, 0, 0, memory, 8, kRow, 2, cudaMemcpyDeviceToDevice),
              cudaErrorInvalidPitchValue);
  CHECK_FAILS(cudaMemcpy2DToArray(array, 0, 0, memory, kRow, kRow, 2, cudaMemcpyDeviceToHost),
              cudaErrorInvalidMemcpyDirection);

  cudaTextureObject_t texture = 0;
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  cudaTextureDesc plain = {}, filtered = {}, fractions = {};
  filtered.filterMode = cudaFilterModeLinear;
  fractions.readMode = cudaReadModeNormalizedFloat;
  CHECK_FAILS(cudaCreateTextureObject(&texture, &resource, &filtered, nullptr),
              cudaErrorInvalidFilterSetting);
  CHECK_FAILS(cudaCreateTextureObject(&texture, &resource, &fractions, nullptr),
              cudaErrorInvalidNormSetting);
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory, one, 5, 5, 20};
  CHECK_FAILS(cudaCreateTextureObject(&texture, &resource, &plain, nullptr), cudaErrorInvalidValue);
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t array = nullptr, other = nullptr;
  CUDA_OK(cudaMallocArray(&array, &format, kWidth, kHeight));
  CUDA_OK(cudaMallocArray(&other, &format, kWidth, kHeight));
  cudaResourceDesc resource = {};
  resource.res.array.array = array;
  const cudaTextureDesc settings = {};
  cudaTextureObject_t texture = 0, twin = 0;
  CUDA_OK(cudaCreateTextureObject(&twin, &resource, &settings, nullptr));
  CUDA_OK(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
  CHECK(texture != twin);
  CUDA_OK(cudaDestroyTextureObject(twin));
  check_copies(array, other, texture);
  check_errors(array);

  cudaExtent extent = {};
  CUDA_OK(cudaGetTextureObjectResourceDesc(&resource, texture));
  CUDA_OK(cudaArrayGetInfo(nullptr, &extent, nullptr, resource.res.array.array));
  CHECK(extent.width == kWidth && extent.height == kHeight && extent.depth == 0);
  CUDA_OK(cudaDeviceReset());
  CUDA_OK(cudaMallocArray(&array, &format, kWidth, kHeight));
  CUDA_OK(cudaFreeArray(array));
  puts("PASS");
}
