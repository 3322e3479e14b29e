// A texture over pitched memory shows every kind of change to that memory, also once the runtime
// has begun to read it through a copy.
#include "../../cases/check.h"
#include <vector>

constexpr int kWidth = 500, kHeight = 512, kPitch = 512, kSkippedRows = 2;
constexpr size_t kBytes = sizeof(int) * kPitch * kHeight;

struct Holder {
  int* texels;
};

__device__ int at(cudaTextureObject_t image) {
  return tex2D<int>(image, threadIdx.x, blockIdx.x % kHeight);
}

__global__ void read_all(cudaTextureObject_t image, int* out) {
  if (blockIdx.x < kHeight) out[blockIdx.x * kWidth + threadIdx.x] = at(image);
}

__global__ void store(int* to, int value) { *to = value; }
__global__ void store_through(int* const* to, int value) { **to = value; }

__global__ void add(cudaTextureObject_t image, int* texels) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *texels = at(image) + 1;
}
__global__ void add_in_struct(cudaTextureObject_t image, Holder holder) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *holder.texels = at(image) + 1;
}

int main() {
  int* const texels = device_array<int>(kPitch * (kHeight + kSkippedRows)) + kPitch * kSkippedRows;
  int* const out = device_array<int>(kWidth * kHeight);
  int** const link = device_array<int*>(1);
  std::vector<int> wanted(kPitch * kHeight), found(kWidth * kHeight);
  for (size_t i = 0; i < wanted.size(); ++i) wanted[i] = i;
  CUDA_OK(cudaMemcpy(texels, wanted.data(), kBytes, cudaMemcpyHostToDevice));
  CUDA_OK(cudaMemcpy(link, &texels, sizeof texels, cudaMemcpyHostToDevice));

  cudaResourceDesc resource = {cudaResourceTypePitch2D};
  resource.res.pitch2D = {texels, cudaCreateChannelDesc<int>(), kWidth, kHeight,
                          kPitch * sizeof(int)};
  const cudaTextureDesc sampling = {};
  cudaTextureObject_t image = 0;
  CUDA_OK(cudaCreateTextureObject(&image, &resource, &sampling, nullptr));
  const auto read = [&] { read_all<<<kHeight, kWidth>>>(image, out); };
  const auto check_reads = [&] {
    CUDA_OK(cudaMemcpy(found.data(), out, found.size() * sizeof(int), cudaMemcpyDeviceToHost));
    for (size_t i = 0; i < found.size(); ++i)
      CHECK_EQ(found[i], wanted[i / kWidth * kPitch + i % kWidth]);
  };
  // The second of two reads makes the copy, and the third uses it again.
  const auto check = [&](int first_texel, const auto& change) {
    read(), read(), read();
    change();
    wanted[0] = first_texel;
    read();
    check_reads();
  };
  read_all<<<20 * kHeight, kWidth>>>(image, out); // Enough work for an image to pay.
  check(0, [] {});
  check(-1, [&] { CUDA_OK(cudaMemset(texels, 255, sizeof(int))); });
  check(5, [&] { CUDA_OK(cudaMemcpy(texels, &wanted[5], sizeof(int), cudaMemcpyHostToDevice)); });
  check(6, [&] { CUDA_OK(cudaMemcpy(texels, texels + 6, sizeof(int), cudaMemcpyDeviceToDevice)); });
  check(7, [&] { store<<<1, 1>>>(texels, 7); });
  check(8, [&] { store_through<<<1, 1>>>(link, 8); });
  check(9, [&] { add<<<kHeight, kWidth>>>(image, texels); });
  check(10, [&] { add_in_struct<<<kHeight, kWidth>>>(image, {texels}); });

  cudaStream_t other = nullptr;
  CUDA_OK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  check(11, [&] {
    CUDA_OK(cudaDeviceSynchronize());
    store<<<1, 1, 0, other>>>(texels, 11);
    CUDA_OK(cudaStreamSynchronize(other));
  });
  // With timed events and several streams, a small copy takes another way.
  cudaEvent_t event = nullptr;
  CUDA_OK(cudaEventCreate(&event));
  check(12, [&] { CUDA_OK(cudaMemcpy(texels, &wanted[12], sizeof(int), cudaMemcpyHostToDevice)); });
  puts("PASS");
}
