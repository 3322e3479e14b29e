// A user's program to time. Standard input says how often to scale, and the argument how to end.
#include <cublas_v2.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace {
__global__ void fill(float* x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 7; }
} // namespace

template <int K> __global__ void scale(float* x) { x[threadIdx.x] *= K; }

int main(int argc, char** argv) {
  const char* ending = argc > 1 ? argv[1] : "";
  int count = 0;
  if (scanf("%d", &count) != 1) return puts("expected a count"), 3;
  float *x, first = 0;
  cudaMalloc(&x, 64 * sizeof(float));
  fill<<<1, 64>>>(x);
  for (int i = 0; i < count; ++i) scale<2><<<1, 64>>>(x);
  if (!strcmp(ending, "blas")) {
    cublasHandle_t handle;
    const double one = 1;
    double* y = reinterpret_cast<double*>(x) + 4;
    cublasCreate(&handle);
    // This one is CLBlast's, whose commands are the hardest to see.
    cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, y, 2, y, 2, &one, y + 4, 2);
  }
  cudaMemcpy(&first, x, sizeof first, cudaMemcpyDeviceToHost);
  if (!strcmp(ending, "abruptly")) _exit(0);
  return first == 7 << count ? 0 : 1;
}
