// flags: -rdc=true
// Children run in their streams' order, with their own children, and the tail launch after them all.
#include "../check.h"

struct Step {
  int *log;
  char digit;
};

template <int kTimes> __global__ void append(Step step, float unused) {
  extern __shared__ int digits[];
  digits[threadIdx.x] = step.digit;
  __syncthreads();
  if (threadIdx.x == 0) *step.log = *step.log * 10 + kTimes * digits[blockDim.x - 1];
}
static __global__ void middle(int *log) {
  append<1><<<1, 4, 16>>>({log, 2}, 0.5f);
  char *digit;
  if (cudaMalloc(&digit, 1) != cudaSuccess) return;
  *digit = 1;
  append<3><<<1, dim3(2), 8>>>({log, *digit}, 0);
  cudaFree(digit);
}
__global__ void parent(int *log) {
  cudaStream_t stream;
  *log = 1;
  append<1><<<1, 1, 4, cudaStreamTailLaunch>>>({log, 5}, 0);
  if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) return;
  middle<<<1, 1, 0, stream>>>(log);
  append<2><<<1, 1, 4, stream>>>({log, 2}, 0);
  if (cudaGetLastError() == cudaSuccess) cudaStreamDestroy(stream);
}

int main() {
  int *log = device_array<int>(1);
  parent<<<1, 1>>>(log);
  CHECK_EQ(download(log, 1)[0], 12345);
  puts("PASS");
}
