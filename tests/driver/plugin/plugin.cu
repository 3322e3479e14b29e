// Works on the memory, stream, handle and generator of whoever calls it.
#include <cublas_v2.h>
#include <curand.h>

static __device__ float amount = AMOUNT;
static __global__ void add(float* values) { values[threadIdx.x] += amount; }

extern "C" {
int add_amount(float* values, cudaStream_t stream) {
  add<<<1, 2, 0, stream>>>(values);
  return cudaGetLastError();
}

float* allocate() {
  float* values = nullptr;
  cudaMalloc(&values, 2 * sizeof(float));
  cudaMemset(values, 0, 2 * sizeof(float));
  return values;
}

int first_of(const float* values) {
  float first = -1;
  cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost);
  return first;
}

int copy(cublasHandle_t handle, const float* from, float* to) {
  return cublasScopy(handle, 2, from, 1, to, 1);
}

int randomize(curandGenerator_t generator, float* values) {
  return curandGenerateNormal(generator, values, 2, 50.5F, 0.001F);
}
}
