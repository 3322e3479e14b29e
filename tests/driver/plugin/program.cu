// Shares its work with the plug-ins one.so and ten.so, which it closes as it goes.
#include "../../cases/check.h"
#include "open.h"

#include <cublas_v2.h>
#include <curand.h>

__global__ void twice(float* values) { values[threadIdx.x] *= 2; }

int main() {
  float* own = upload(std::vector<float>{3, 4});
  cudaStream_t stream;
  cublasHandle_t handle;
  curandGenerator_t generator;
  CUDA_OK(cudaStreamCreate(&stream));
  CUDA_OK(cublasCreate(&handle));
  CUDA_OK(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT));
  for (const char* name : {"./one.so", "./ten.so", "./one.so"}) {
    void* plugin = open_plugin(name);
    float* theirs = function<float*()>(plugin, "allocate")();
    CUDA_OK(function<int(curandGenerator_t, float*)>(plugin, "randomize")(generator, theirs));
    CHECK_NEAR(download(theirs, 2)[1], 50.5, 0.1);
    CUDA_OK((function<int(cublasHandle_t, float*, float*)>(plugin, "copy")(handle, own, theirs)));
    CUDA_OK(function<int(float*, cudaStream_t)>(plugin, "add_amount")(theirs, stream));
    dlclose(plugin);
    twice<<<1, 2, 0, stream>>>(theirs);
    CUDA_OK(cudaFree(std::exchange(own, theirs)));
  }
  CHECK_ALL(download(own, 2), (std::vector<float>{74, 82}));
  puts("PASS");
}
