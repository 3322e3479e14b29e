// flags: -lcufft -rdc=true
// A load callback that reads bytes and applies a window, and a store callback that keeps only
// powers. Both must be given the places of the plan's layout.
#include "../check.h"
#include <cufftXt.h>

constexpr int n = 12, bins = n / 2 + 1, batches = 3, in_distance = 2 * n + 1, out_distance = 9;

__device__ cufftReal windowed(void* array, size_t place, void* window, void*) {
  return ((signed char*)array)[place] * ((float*)window)[place % in_distance / 2];
}
__device__ void power(void* array, size_t place, cufftComplex value, void*, void*) {
  ((float*)array)[place] = value.x * value.x + value.y * value.y;
}
__device__ cufftCallbackLoadR load_pointer = windowed;
__device__ cufftCallbackStoreC store_pointer = power;

int main() {
  const auto signal = sample<signed char>(in_distance * batches, -9, 9);
  const auto window = sample<float>(n, 1, 3);
  void *load, *store, *info = upload(window);
  CUDA_OK(cudaMemcpyFromSymbol(&load, load_pointer, sizeof load));
  CUDA_OK(cudaMemcpyFromSymbol(&store, store_pointer, sizeof store));
  cufftHandle plan;
  int size = n;
  CUDA_OK(cufftPlanMany(&plan, 1, &size, &size, 2, in_distance, &size, 1, out_distance, CUFFT_R2C,
                        batches));
  CHECK(cufftXtSetCallback(plan, &load, CUFFT_CB_LD_COMPLEX, &info) == CUFFT_INVALID_TYPE);
  CUDA_OK(cufftXtSetCallback(plan, &load, CUFFT_CB_LD_REAL, &info));
  CUDA_OK(cufftXtSetCallback(plan, &store, CUFFT_CB_ST_COMPLEX, nullptr));
  cufftReal* in = (cufftReal*)upload(signal);
  float* powers = upload(std::vector<float>(out_distance * batches, -1));
  CUDA_OK(cufftExecR2C(plan, in, (cufftComplex*)powers));
  cufftComplex* spectrum = upload(std::vector<cufftComplex>(out_distance * batches));
  CUDA_OK(cufftXtClearCallback(plan, CUFFT_CB_ST_COMPLEX));
  CUDA_OK(cufftExecR2C(plan, in, spectrum));

  const auto got = download(powers, out_distance * batches);
  const auto plain = download(spectrum, out_distance * batches);
  for (int i = 0; i < out_distance * batches; ++i) {
    const int bin = i % out_distance;
    double real = 0, imaginary = 0;
    for (int t = 0; t < n && bin < bins; ++t) {
      const double value = signal[i / out_distance * in_distance + 2 * t] * window[t];
      real += value * cos(-2 * M_PI * bin * t / n), imaginary += value * sin(-2 * M_PI * bin * t / n);
    }
    CHECK_NEAR(got[i], bin < bins ? real * real + imaginary * imaginary : -1, 0.1);
    CHECK_NEAR(plain[i].x, real, 1e-3);
    CHECK_NEAR(plain[i].y, imaginary, 1e-3);
  }
  puts("PASS");
}
