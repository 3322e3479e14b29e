// Surfaces address an array by bytes, textures see what they wrote, and each boundary mode holds.
// verify: 2 trapped in the original
#include "../check.h"

__global__ void write_all(cudaSurfaceObject_t surface) {
  const unsigned char x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  surf3Dwrite(make_uchar4(x, y, z, 9), surface, x * sizeof(uchar4), y, z);
}

__global__ void read_edges(cudaSurfaceObject_t surface, unsigned* out) {
  surf3Dwrite(0xFFFFFFFFu, surface, 16, 0, 0, cudaBoundaryModeZero);
  out[0] = surf3Dread<unsigned>(surface, 8, 1, 1);
  surf3Dread(out + 1, surface, 400, -3, 7, cudaBoundaryModeClamp);
  out[2] = surf3Dread<unsigned>(surface, -4, 0, 0, cudaBoundaryModeZero);
  out[3] = surf3Dread<unsigned>(surface, 0, 1, 0);
}

__global__ void read_texture(cudaTextureObject_t texture, unsigned* out) {
  const uchar4 texel = tex3D<uchar4>(texture, 3, 2, 1);
  *out = texel.x * 1000 + texel.y * 100 + texel.z * 10 + texel.w;
}

__global__ void scale(cudaSurfaceObject_t surface, int row) {
  float4 texel = surf2Dread<float4>(surface, threadIdx.x * sizeof(float4), row);
  texel.z *= 2;
  surf2Dwrite(texel, surface, threadIdx.x * sizeof(float4), row);
}

template <class T> cudaResourceDesc make_array(cudaExtent extent) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource = {};
  CUDA_OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, cudaArraySurfaceLoadStore));
  return resource;
}

int main() {
  const cudaResourceDesc box = make_array<uchar4>({4, 3, 2});
  const cudaTextureDesc settings = {};
  cudaTextureObject_t texture = 0;
  cudaSurfaceObject_t surface = 0;
  CUDA_OK(cudaCreateTextureObject(&texture, &box, &settings, nullptr));
  CUDA_OK(cudaCreateSurfaceObject(&surface, &box));
  unsigned* out = device_array<unsigned>(5);
  write_all<<<1, dim3(4, 3, 2)>>>(surface);
  read_edges<<<1, 1>>>(surface, out);
  read_texture<<<1, 1>>>(texture, out + 4);
  CHECK_ALL(download(out, 5), (std::vector<unsigned>{0x09010102, 0x09010003, 0, 0x09000100, 3219}));
  CUDA_OK(cudaDestroySurfaceObject(surface));

  const cudaResourceDesc sheet = make_array<float4>({2, 1, 0});
  std::vector<float> texels = {1, 2, 3, 4, 5, 6, 7, 8};
  const cudaArray_t array = sheet.res.array.array;
  CUDA_OK(cudaMemcpy2DToArray(array, 0, 0, texels.data(), 32, 32, 1, cudaMemcpyHostToDevice));
  CUDA_OK(cudaCreateSurfaceObject(&surface, &sheet));
  scale<<<1, 2>>>(surface, 0);
  CUDA_OK(cudaMemcpy2DFromArray(texels.data(), 32, array, 0, 0, 32, 1, cudaMemcpyDeviceToHost));
  CHECK_ALL(texels, (std::vector<float>{1, 2, 6, 4, 5, 6, 14, 8}));
  scale<<<1, 2>>>(surface, 1);
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  puts("PASS");
}
