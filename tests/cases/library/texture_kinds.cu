// Textures over linear and pitched memory see later writes, integers keep their signs, and layers,
// cube maps and gathers pick the texels that CUDA picks.
#include "../check.h"
#include <numeric>

cudaTextureObject_t create(const cudaResourceDesc& resource, cudaTextureDesc settings = {}) {
  cudaTextureObject_t texture = 0;
  CUDA_OK(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
  return texture;
}

template <class T> cudaTextureObject_t over_linear(T* texels, size_t count) {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {texels, cudaCreateChannelDesc<T>(), count * sizeof(T)};
  return create(resource);
}

// Each texel holds its own index.
template <class T>
cudaTextureObject_t over_array(cudaExtent extent, unsigned flags, cudaTextureDesc settings = {}) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaMemcpy3DParms copy = {};
  CUDA_OK(cudaMalloc3DArray(&copy.dstArray, &format, extent, flags));
  copy.extent = {extent.width, extent.height + !extent.height, extent.depth + !extent.depth};
  std::vector<T> texels(extent.width * copy.extent.height * copy.extent.depth);
  std::iota(texels.begin(), texels.end(), 0);
  copy.srcPtr = {texels.data(), extent.width * sizeof(T), extent.width, copy.extent.height};
  copy.kind = cudaMemcpyHostToDevice;
  CUDA_OK(cudaMemcpy3D(&copy));
  cudaResourceDesc resource = {};
  resource.res.array.array = copy.dstArray;
  return create(resource, settings);
}

struct Pair {
  cudaTextureObject_t bytes, doubles;
};

__global__ void fetch(Pair pair, double* out) {
  const int i = int(threadIdx.x) - 1;
  const char4 bytes = tex1Dfetch<char4>(pair.bytes, i);
  const int2 halves = tex1Dfetch<int2>(pair.doubles, i);
  out[threadIdx.x] = bytes.x + 1000 * bytes.w + __hiloint2double(halves.y, halves.x);
}

void check_linear() {
  char4* bytes = upload<char4>({{-1, 0, 0, 2}, {100, 0, 0, -128}});
  double* doubles = upload<double>({0.5, 0.25});
  const Pair pair = {over_linear(bytes, 2), over_linear((int2*)doubles, 2)};
  double* out = device_array<double>(4);
  fetch<<<1, 4>>>(pair, out);
  CHECK_ALL(download(out, 4), (std::vector<double>{0, 1999.5, -127899.75, 0}));
  CUDA_OK(cudaMemset(bytes, 0, 8));
  fetch<<<1, 4>>>(pair, out);
  CHECK_ALL(download(out, 4), (std::vector<double>{0, 0.5, 0.25, 0}));
}

__global__ void number_rows(float* texels, size_t pitch, float scale) {
  ((float*)((char*)texels + threadIdx.y * pitch))[threadIdx.x] =
      scale * (10 * threadIdx.y + threadIdx.x);
}

__global__ void read_corners(cudaTextureObject_t texture, float* out) {
  tex2D(out + threadIdx.x, texture, 2.0f * threadIdx.x, float(threadIdx.x));
}

void check_pitched() {
  float *texels = nullptr, *out = device_array<float>(4);
  size_t pitch = 0;
  CUDA_OK(cudaMallocPitch(&texels, &pitch, 5 * sizeof(float), 3));
  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {texels, cudaCreateChannelDesc<float>(), 5, 3, pitch};
  cudaTextureDesc settings = {};
  settings.filterMode = cudaFilterModeLinear;
  const cudaTextureObject_t texture = create(resource, settings);
  for (float scale : {1, 2}) {
    number_rows<<<1, dim3(5, 3)>>>(texels, pitch, scale);
    read_corners<<<1, 4>>>(texture, out);
    CHECK_ALL(download(out, 4), (std::vector<float>{0, 6.5f * scale, 18.5f * scale, 24 * scale}));
  }
}

__device__ int twice_read(cudaTextureObject_t texture, float x) {
  return tex2D<short>(texture, x, 1) + tex2DLod<short>(texture, x, 0, 0);
}

__global__ void read_two(cudaTextureObject_t narrow, cudaTextureObject_t wide, int* out) {
  out[0] = twice_read(narrow, 1);
  out[1] = twice_read(wide, 2);
}

__global__ void read_either(cudaTextureObject_t narrow, cudaTextureObject_t wide, int* out) {
  if (threadIdx.x == 1) narrow = wide;
  out[threadIdx.x] = twice_read(narrow, 1);
}

void check_several_arrays() {
  const auto narrow = over_array<short>({3, 2, 0}, 0), wide = over_array<short>({30, 2, 0}, 0);
  int* out = device_array<int>(2);
  read_two<<<1, 1>>>(narrow, wide, out);
  CHECK_ALL(download(out, 2), (std::vector<int>{5, 34}));
  read_either<<<1, 2>>>(narrow, wide, out);
  CHECK_ALL(download(out, 2), (std::vector<int>{5, 32}));
}

__global__ void read_shapes(cudaTextureObject_t rows, cudaTextureObject_t sheets,
                            cudaTextureObject_t cubes, cudaTextureObject_t plane, int* out) {
  *out++ = tex1DLayered<int>(rows, 1.5f, 2);
  *out++ = tex2DLayered<int>(sheets, 3, 1, 1);
  *out++ = tex2DLayered<int>(sheets, 0, 0, -1);
  *out++ = texCubemapLayered<int>(cubes, 1, 0.5f, -0.5f, 0);
  *out++ = texCubemapLayered<int>(cubes, 0.5f, -1, -0.5f, 1);
  *out++ = texCubemapLayered<int>(cubes, 0.5f, -0.5f, -1, 0);
  const int4 four = tex2Dgather<int4>(plane, 2.2f, 1.2f);
  *out++ = four.x, *out++ = four.y, *out++ = four.z, *out++ = four.w;
}

void check_shapes() {
  cudaTextureDesc normalized = {};
  normalized.normalizedCoords = 1;
  int* out = device_array<int>(10);
  read_shapes<<<1, 1>>>(
      over_array<int>({4, 0, 3}, cudaArrayLayered), over_array<int>({4, 2, 3}, cudaArrayLayered),
      over_array<int>({2, 2, 12}, cudaArrayLayered | cudaArrayCubemap, normalized),
      over_array<int>({4, 4, 0}, cudaArrayTextureGather), out);
  CHECK_ALL(download(out, 10), (std::vector<int>{9, 15, 16, 1, 39, 22, 5, 6, 2, 1}));
}

int main() {
  check_linear();
  check_pitched();
  check_several_arrays();
  check_shapes();
  puts("PASS");
}
