// cuport only: CUDA 12 dropped texture and surface references.
// A launch uses what a reference is bound to, and how it is set, at that moment.
#include "../check.h"

texture<int> line;
texture<float, 2, cudaReadModeElementType> image;
texture<uchar4, cudaTextureType1D, cudaReadModeNormalizedFloat> colours;
texture<float> never_bound;
surface<void, 2> canvas;

template <class Texture> __device__ int fetch(Texture from, int i) { return tex1Dfetch(from, i); }

__global__ void add_one(int* out, bool use_unbound) {
  out[threadIdx.x] = fetch(line, threadIdx.x) + 1;
  if (use_unbound) out[threadIdx.x] = tex1Dfetch(never_bound, 0);
}

__global__ void read_image(float* out) { out[threadIdx.x] = tex2D(image, threadIdx.x, 0.5f); }

__global__ void read_colour(float4* out) { *out = tex1Dfetch(colours, 1); }

__global__ void paint(float base) {
  surf2Dwrite(base + threadIdx.x, canvas, threadIdx.x * sizeof(float), 0);
}

void check_rebinding() {
  int* buffers[2] = {upload<int>({5, 6, 7}), device_array<int>(3)};
  for (int round = 0; round < 10; ++round) {
    CUDA_OK(cudaBindTexture(0, line, buffers[round % 2], 3 * sizeof(int)));
    add_one<<<1, 3>>>(buffers[1 - round % 2], false);
  }
  CHECK_ALL(download(buffers[0], 3), (std::vector<int>{15, 16, 17}));
  size_t offset = 99;
  CUDA_OK(cudaBindTexture(&offset, line, buffers[0] + 1));
  CHECK_EQ(offset, 0);
  add_one<<<1, 2>>>(buffers[1], false);
  CHECK_ALL(download(buffers[1], 2), (std::vector<int>{17, 18}));
  CUDA_OK(cudaUnbindTexture(line));
  CHECK_EQ(cudaGetTextureAlignmentOffset(&offset, line), cudaErrorInvalidTextureBinding);
  cudaGetLastError();
}

void check_array() {
  const float texels[4] = {2, 4, 8, 16};
  float* out = device_array<float>(3);
  cudaArray* array = nullptr;
  CUDA_OK(cudaMallocArray(&array, &image.channelDesc, 4, 1, cudaArraySurfaceLoadStore));
  CUDA_OK(cudaMemcpyToArray(array, 0, 0, texels, sizeof texels, cudaMemcpyHostToDevice));
  CUDA_OK(cudaBindTextureToArray(image, array));
  read_image<<<1, 3>>>(out);
  CHECK_ALL(download(out, 3), (std::vector<float>{2, 4, 8}));
  image.filterMode = cudaFilterModeLinear;
  read_image<<<1, 3>>>(out);
  CHECK_ALL(download(out, 3), (std::vector<float>{2, 3, 6}));
  image.filterMode = cudaFilterModePoint;
  CUDA_OK(cudaBindSurfaceToArray(canvas, array));
  paint<<<1, 4>>>(20);
  read_image<<<1, 3>>>(out);
  CHECK_ALL(download(out, 3), (std::vector<float>{20, 21, 22}));
  CUDA_OK(cudaBindTexture2D(nullptr, image, upload<float>({7, 8, 9, 0, 0, 0, 0, 0}), 2, 1, 32));
  read_image<<<1, 3>>>(out);
  CHECK_ALL(download(out, 3), (std::vector<float>{7, 8, 8}));
}

int main() {
  check_rebinding();
  check_array();
  CUDA_OK(cudaBindTexture(nullptr, colours, upload<uchar4>({{}, {0, 51, 0, 255}}), 8));
  float4* out = device_array<float4>(1);
  read_colour<<<1, 1>>>(out);
  CHECK_ALL(download((float*)out, 4), (std::vector<float>{0, 0.2f, 0, 1}));
  puts("PASS");
}
