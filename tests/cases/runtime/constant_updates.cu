// A kernel sees each change to a __constant__ variable, however it was made. On NVIDIA, kernels read
// copies of these variables, which must never be out of date.
#include "../check.h"

struct Odd {
  char bytes[7];
};
__constant__ int taps[200];
__constant__ Odd odd = {{1, 2, 3, 4, 5, 6, 7}};
__constant__ double weight = 2;

__global__ void sum_taps(int* out) {
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  int sum = 0;
  for (int tap : taps) sum += tap;
  *out = sum * weight + odd.bytes[6];
}
__global__ void last_tap(int* out) { *out = taps[199]; }
__global__ void store(int* to, int value) { *to = value; }

int* out;

// Large and small grids take different ways, and so does a second launch.
void expect(int last, int line) {
  for (const int blocks : {1, 1, 512}) {
    sum_taps<<<last % 2 ? blocks : 513 - blocks, 256>>>(out);
    last_tap<<<1, 1>>>(out + 1);
    const std::vector<int> got = download(out, 2);
    compare(got[0], (199 + last) * 2 + 7, 0, "the sum", line);
    compare(got[1], last, 0, "the last tap", line);
  }
}

int main() {
  out = device_array<int>(2);
  constexpr size_t kLast = 199 * sizeof(int);
  const std::vector<int> ones(200, 1);
  CUDA_OK(cudaMemcpyToSymbol(taps, ones.data(), sizeof taps));
  expect(1, __LINE__);
  for (int last = 2; last < 6; ++last) {
    CUDA_OK(cudaMemcpyToSymbol(taps, &last, sizeof last, kLast));
    expect(last, __LINE__);
  }
  const int* six = upload(std::vector<int>{6});
  CUDA_OK(cudaMemcpyToSymbolAsync(taps, six, sizeof(int), kLast, cudaMemcpyDeviceToDevice));
  expect(6, __LINE__);

  // A graph makes its copy at each launch.
  int* pinned;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t copy;
  CUDA_OK(cudaMallocHost(&pinned, sizeof(int)));
  CUDA_OK(cudaStreamCreate(&stream));
  CUDA_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CUDA_OK(cudaMemcpyToSymbolAsync(taps, pinned, sizeof(int), kLast, cudaMemcpyHostToDevice, stream));
  CUDA_OK(cudaStreamEndCapture(stream, &graph));
  CUDA_OK(cudaGraphInstantiate(&copy, graph, 0));
  *pinned = 7;
  CUDA_OK(cudaGraphLaunch(copy, stream));
  expect(7, __LINE__);
  CUDA_OK(cudaStreamDestroy(stream));
  for (*pinned = 8; *pinned < 10; ++*pinned) {
    CUDA_OK(cudaGraphLaunch(copy, 0));
    expect(*pinned, __LINE__);
  }

  int* address;
  CUDA_OK(cudaGetSymbolAddress((void**)&address, taps));
  expect(9, __LINE__);
  store<<<1, 1>>>(address + 199, 10);
  expect(10, __LINE__);
  CUDA_OK(cudaMemset(address + 199, 0, sizeof(int)));
  expect(0, __LINE__);
  puts("PASS");
}
