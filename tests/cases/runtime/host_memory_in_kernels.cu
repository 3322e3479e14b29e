// Kernels read and write pinned, registered and managed memory, given as ranges of pointers, and a
// host function takes its turn between two of them.
#include "../check.h"

__global__ void add(int *first, int *last, int term) {
  for (int *at = first + threadIdx.x; at < last; at += blockDim.x) *at += term;
}

constexpr int kCount = 1024;

static void CUDART_CB negate(void *data) {
  for (int i = 0; i < kCount; ++i) ((int *)data)[i] *= -1;
}

static void check(int *host, int *device, cudaStream_t stream) {
  for (int i = 0; i < kCount; ++i) host[i] = i;
  add<<<1, 64, 0, stream>>>(device, device + kCount, 5);
  CUDA_OK(cudaLaunchHostFunc(stream, negate, host));
  add<<<1, 64, 0, stream>>>(device + 1, device + kCount, 1000);
  CUDA_OK(cudaStreamSynchronize(stream));
  for (int i = 0; i < kCount; ++i) CHECK_EQ(host[i], -(i + 5) + (i ? 1000 : 0));
}

int main() {
  cudaStream_t stream;
  CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  int *host, *device;

  CUDA_OK(cudaMallocHost(&host, kCount * sizeof(int)));
  check(host, host, stream);
  CUDA_OK(cudaFreeHost(host));

  std::vector<int> own(kCount);
  CUDA_OK(cudaHostRegister(own.data(), kCount * sizeof(int), cudaHostRegisterMapped));
  CUDA_OK(cudaHostGetDevicePointer(&device, own.data(), 0));
  check(own.data(), device, stream);
  CUDA_OK(cudaHostUnregister(own.data()));

  CUDA_OK(cudaMallocManaged(&host, kCount * sizeof(int)));
  check(host, host, stream);
  CUDA_OK(cudaFree(host));
  puts("PASS");
}
