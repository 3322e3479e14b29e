// flags: -rdc=true
// Launches and calls of the runtime in device code cost only the kernels that reach them.
#include "expect.h"

template <class T> __global__ void child(T* out) { *out = 7; }
namespace deep {
__global__ void again(int* out, int depth) { if (depth) deep::again<<<1, 1>>>(out, depth - 1); }
}
#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)

__device__ void in_stream(int* out) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  child<<<1, dim3(2, 2), 0, stream>>>(out);
  child<int> << <1, 1, 0, cudaStreamTailLaunch >> >(out);
  LAUNCH(child, out);
  if (cudaGetLastError() != cudaSuccess) printf("%s", cudaGetErrorString(cudaPeekAtLastError()));
}
__host__ __device__ void either(int* out) { child<<<1, 1>>>(out); }
template <class T> __global__ void allocate(T* out) {
  T* more;
  cudaMalloc(&more, sizeof(T));
  child<T><<<1, 1>>>(more);
  cudaFree(more);
}
__global__ void plain(int* out) { *out = 1; }
struct Parent {
  __device__ void start(int* out) { if (out) plain<<<{1, 2}, 1>>>(out); }
};
__global__ void parent(int* out) {
  in_stream(out), either(out), Parent().start(out);
  cudaLaunchDevice((void*)plain, cudaGetParameterBuffer(8, 8), 1, 1, 0, 0);
}
extern "C" cudaError_t cudaFree(void*);

int main(int argc, char**) {
  decltype(&cudaFree) release = cudaFree;
  int* out;
  EXPECT(cudaMallocManaged(&out, sizeof(int)) == cudaSuccess);
  if (argc > 1) allocate<<<1, 1>>>(out);
  either(out);
  LAUNCH(child, out);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && *out == 7 && release(out) == cudaSuccess);
  puts("PASS");
}
