// Stencils that read a square of floats through each kind of texture, and through a surface.
#include "workload.h"

#include <algorithm>

constexpr int kTile = 16;

__device__ int column() { return blockIdx.x * kTile + threadIdx.x; }
__device__ int row() { return blockIdx.y * kTile + threadIdx.y; }

__global__ void cross(cudaTextureObject_t line, float* out, int side) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = tex1Dfetch<float>(line, i - side) + tex1Dfetch<float>(line, i - 1) +
           tex1Dfetch<float>(line, i) + tex1Dfetch<float>(line, i + 1) +
           tex1Dfetch<float>(line, i + side);
}

// Samples the corners of texels, where a filter takes the mean of four.
__global__ void box(cudaTextureObject_t image, float* out, int side) {
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy)
    for (int dx = -1; dx <= 1; ++dx) sum += tex2D<float>(image, column() + dx, row() + dy);
  out[row() * side + column()] = sum;
}

__global__ void copy_out(cudaSurfaceObject_t surface, float* out, int side) {
  out[row() * side + column()] = surf2Dread<float>(surface, column() * sizeof(float), row());
}

float texel(size_t i) { return i * 7 % 61; }

void time_cross(const cudaResourceDesc& resource, int side) {
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t line = 0;
  CUDA_CHECK(cudaCreateTextureObject(&line, &resource, &sampling, nullptr));
  const size_t count = size_t(side) * side;
  const auto at = [&](size_t i) { return i < count ? texel(i) : 0; };
  time_workload<float>(
      "linear", count, [&](float* out) { cross<<<count / 256, 256>>>(line, out, side); },
      [&](size_t i, float got) {
        return got == at(i - side) + at(i - 1) + at(i) + at(i + 1) + at(i + side);
      });
  CUDA_CHECK(cudaDestroyTextureObject(line));
}

void time_box(const char* name, const cudaResourceDesc& resource, int side, bool filtered) {
  cudaTextureDesc sampling = {};
  sampling.filterMode = filtered ? cudaFilterModeLinear : cudaFilterModePoint;
  cudaTextureObject_t image = 0;
  CUDA_CHECK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));
  const dim3 grid(side / kTile, side / kTile), block(kTile, kTile);
  const auto at = [&](int x, int y) {
    return texel(size_t(std::clamp(y, 0, side - 1)) * side + std::clamp(x, 0, side - 1));
  };
  time_workload<float>(
      name, size_t(side) * side, [&](float* out) { box<<<grid, block>>>(image, out, side); },
      [&](size_t i, float got) {
        float sum = 0;
        for (int k = 0; k < 9; ++k) {
          const int x = int(i % side) + k % 3 - 1, y = int(i / side) + k / 3 - 1, back = filtered;
          sum += (at(x, y) + at(x - back, y) + at(x, y - back) + at(x - back, y - back)) / 4;
        }
        return got == sum;
      });
  CUDA_CHECK(cudaDestroyTextureObject(image));
}

void time_surface(const cudaResourceDesc& resource, int side) {
  cudaSurfaceObject_t surface = 0;
  CUDA_CHECK(cudaCreateSurfaceObject(&surface, &resource));
  const dim3 grid(side / kTile, side / kTile), block(kTile, kTile);
  time_workload<float>(
      "surface", size_t(side) * side,
      [&](float* out) { copy_out<<<grid, block>>>(surface, out, side); },
      [](size_t i, float got) { return got == texel(i); });
  CUDA_CHECK(cudaDestroySurfaceObject(surface));
}

int main(int argc, char** argv) {
  const int side = size_argument(argc, argv, kTile, 4096) / kTile * kTile;
  print_device();
  std::vector<float> texels(size_t(side) * side);
  for (size_t i = 0; i < texels.size(); ++i) texels[i] = texel(i);
  DeviceArray<float> memory(texels);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const size_t pitch = side * sizeof(float);

  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {memory.data(), format, pitch * side};
  time_cross(resource, side);

  resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {memory.data(), format, size_t(side), size_t(side), pitch};
  time_box("pitched", resource, side, false);
  time_box("pitched_filtered", resource, side, true);

  cudaArray_t array = nullptr;
  CUDA_CHECK(cudaMallocArray(&array, &format, side, side, cudaArraySurfaceLoadStore));
  CUDA_CHECK(
      cudaMemcpy2DToArray(array, 0, 0, texels.data(), pitch, pitch, side, cudaMemcpyDefault));
  resource = {cudaResourceTypeArray};
  resource.res.array.array = array;
  time_box("array", resource, side, false);
  time_box("array_filtered", resource, side, true);
  time_surface(resource, side);
  CUDA_CHECK(cudaFreeArray(array));
  std::puts("PASS");
}
