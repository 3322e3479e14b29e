// Peer copies, and portable pinned memory, between the first device and the last.
#include "../../cases/check.h"

#include <cuda_profiler_api.h>
#include <nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>

constexpr int kSide = 8, kCount = kSide * kSide * kSide, kBytes = kCount * sizeof(int);

__global__ void add(int* values, int term) { values[blockIdx.x * kSide + threadIdx.x] += term; }

cudaPitchedPtr cube(int* values) {
  return make_cudaPitchedPtr(values, kSide * sizeof(int), kSide, kSide);
}

void a_box_goes_to_a_peer(int peer) {
  NVTX3_FUNC_RANGE();
  const std::vector<int> sent = sample<int>(kCount, 1, 1000);
  CUDA_OK(cudaSetDevice(0));
  int* const from = upload(sent);
  add<<<kCount / kSide, kSide>>>(from, 5);
  CUDA_OK(cudaSetDevice(peer));
  int* const to = device_array<int>(kCount, 0);
  cudaMemcpy3DPeerParms copy = {};
  copy.srcPtr = cube(from);
  copy.srcPos = make_cudaPos(sizeof(int), 2, 3);
  copy.dstPtr = cube(to);
  copy.dstDevice = peer;
  copy.extent = make_cudaExtent(3 * sizeof(int), 4, 2);
  CUDA_OK(cudaMemcpy3DPeer(&copy));
  std::vector<int> expected(kCount);
  for (int z = 0; z < 2; ++z)
    for (int y = 0; y < 4; ++y)
      for (int x = 0; x < 3; ++x)
        expected[(z * kSide + y) * kSide + x] = sent[((z + 3) * kSide + y + 2) * kSide + x + 1] + 5;
  CHECK_ALL(download(to, kCount), expected);
  copy.dstDevice = peer + 1;
  CHECK_EQ(cudaMemcpy3DPeerAsync(&copy), cudaErrorInvalidDevice);
  cudaGetLastError();
}

void pinned_memory_serves_both(int peer) {
  const nvtx3::scoped_range range("pinned", nvtx3::rgb(1, 2, 3), nvtx3::payload(peer));
  CUDA_OK(cudaSetDevice(0));
  int* pinned = nullptr;
  CUDA_OK(cudaHostAlloc(&pinned, kBytes, cudaHostAllocPortable | cudaHostAllocMapped));
  std::fill_n(pinned, kCount, 1);
  for (const int device : {0, peer, 0, peer}) {
    CUDA_OK(cudaSetDevice(device));
    cudaStream_t stream;
    CUDA_OK(cudaStreamCreate(&stream));
    nvtxNameCudaStreamA(stream, "copies");
    int* const own = device_array<int>(kCount);
    CUDA_OK(cudaMemcpyAsync(own, pinned, kBytes, cudaMemcpyHostToDevice, stream));
    add<<<kCount / kSide, kSide, 0, stream>>>(own, 10);
    CUDA_OK(cudaMemcpyAsync(pinned, own, kBytes, cudaMemcpyDeviceToHost, stream));
    CUDA_OK(cudaStreamSynchronize(stream));
  }
  CHECK_ALL(std::vector<int>(pinned, pinned + kCount), std::vector<int>(kCount, 41));
  // A kernel uses it in place, or the launch is refused.
  add<<<kCount / kSide, kSide>>>(pinned, 1);
  const bool is_refused = cudaGetLastError() != cudaSuccess;
  CUDA_OK(cudaDeviceSynchronize());
  CHECK_EQ(pinned[kCount - 1], is_refused ? 41 : 42);
  int is_processor = 0;
  CUDA_OK(cudaDeviceGetAttribute(&is_processor, cudaDevAttrIntegrated, peer));
  CHECK(!is_refused || !is_processor);
  CUDA_OK(cudaFreeHost(pinned));
}

int main() {
  int count = 0;
  CUDA_OK(cudaGetDeviceCount(&count));
  CUDA_OK(cudaProfilerStart());
  a_box_goes_to_a_peer(count - 1);
  pinned_memory_serves_both(count - 1);
  CUDA_OK(cudaProfilerStop());
  puts("PASS");
}
