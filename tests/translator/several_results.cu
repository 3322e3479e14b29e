// A built-in with two results, in a function of another file. CALLEE chooses which file this is.
#include <stdio.h>

#ifdef CALLEE
struct Parts {
  float fraction;
  int exponent;
};
CUPORT_BUILTIN(pure, "(void)(*$1 = frexp($0, $2))") Parts parts_of(float);

// A shift by the exponent, a loop's condition and two in one expression: each meets other passes.
__device__ float measure(float x) {
  const Parts parts = parts_of(x);
  float sum = parts.fraction + (1 << parts.exponent);
  for (float y = x; parts_of(y).exponent > 0; y /= 2) sum += 100;
  return sum + 1000 * (parts_of(x).exponent + parts_of(8 * x).exponent);
}
#else
__device__ float measure(float x);
__global__ void run(float* values) { values[threadIdx.x] = measure(values[threadIdx.x]); }

int main() {
  float values[2] = {6, 1};
  float* device;
  cudaMalloc(&device, sizeof values);
  cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
  run<<<1, 2>>>(device);
  cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
  printf("%.2f %.2f\n", values[0], values[1]);
  return values[0] != 0.75f + 8 + 300 + 9000 || values[1] != 0.5f + 2 + 100 + 5000;
}
#endif
