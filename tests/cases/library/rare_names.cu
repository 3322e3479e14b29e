// Names of CUDA that few programs use.
#include "../check.h"
#include <crt/host_defines.h>
#include <cuda.h>
#include <cuda_bf16.h>

static_assert(CUDA_ERROR_MAP_FAILED == 205 && cudaErrorUnsupportedPtxVersion == 222, "");
static_assert(std::is_trivially_copyable<__half>::value, "");

// The last steps of a reduction, as they were written before warps could part.
template <class T> __global__ void sum_in_step(float *out) {
  __shared__ T storage[4];
  volatile T *sums = storage;
  const int t = threadIdx.x;
  sums[t] = T(t + 1.0f);
  __syncthreads();
  if (t != 0) return;
  sums[0] = sums[3];
  T last;
  last = sums[0];
  sums[1] = __hadd(last, storage[2]);
  last = sums[1];
  *out = last;
}

// Programs widen __ldg to every type, on top of the types that CUDA has it for.
template <class T> __device__ T __ldg(const T *address) {
  const int2 words = __ldg((const int2 *)address);
  return T{words.x, words.y};
}
struct alignas(8) Pair {
  int first, second;
};
__device__ const Pair kPair = {1, 2};
__device__ const uchar2 kBytes = {3, 4};

__global__ void others(unsigned long *out) {
  const int t = threadIdx.x;
  const int votes = syncthreads_count(t % 4 == 0) + 100 * syncthreads_or(t == 9) + 1000 * syncthreads_and(t > 0);
  __prof_trigger(1);
  if (t != 0) return;
  out[0] = votes, out[1] = __ldg(&kPair).second + __ldg(&kBytes).y;
  out[2] = __nv_bswap16(0x0102), out[3] = __nv_bswap32(0x01020304), out[4] = __nv_bswap64(0x0102030405060708);
}

int main() {
  float *sums = device_array<float>(2);
  sum_in_step<__half><<<1, 4>>>(sums);
  sum_in_step<__nv_bfloat16><<<1, 4>>>(sums + 1);
  CHECK_ALL(download(sums, 2), (std::vector<float>{7, 7}));

  unsigned long *out = device_array<unsigned long>(5);
  others<<<1, 64>>>(out);
  CHECK_ALL(download(out, 5), (std::vector<unsigned long>{116, 6, 0x0201, 0x04030201, 0x0807060504030201}));
  puts("PASS");
}
