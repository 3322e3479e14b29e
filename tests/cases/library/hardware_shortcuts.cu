// The edges of the operations that are one instruction on some GPUs and software on other devices.
#include "../check.h"
#include <climits>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// Each constant pattern, as an operand that AMD's compiler would fold a lane's move into.
__global__ void swaps(int* out) {
  const int t = threadIdx.x, v = t * t;
  int* own = out + 8 * t;
  own[0] = v - __shfl_xor_sync(~0u, v, 1);
  own[1] = 1 << __shfl_xor_sync(~0u, t & 15, 2);
  own[2] = v - __shfl_xor_sync(~0u, v, 4);
  own[3] = v - __shfl_xor_sync(~0u, v, 8, 16);
  own[4] = v - __shfl_xor_sync(~0u, v, 16);
  own[5] = __shfl_xor_sync(~0u, v, 8, 8); // Only from an earlier segment.
  own[6] = __shfl_xor_sync(~0u, v, 6);
  own[7] = __match_any_sync(~0u, t % 5 + t / 40);
}

void check_swaps() {
  int* out = device_array<int>(8 * 96);
  swaps<<<1, 96>>>(out);
  const std::vector<int> got = download(out, 8 * 96);
  for (int t = 0; t < 96; ++t) {
    const auto of = [&](int flip) { return (t ^ flip) * (t ^ flip); };
    unsigned equal = 0;
    for (int lane = 0, other = t & ~31; lane < 32; ++lane, ++other)
      equal |= unsigned(other % 5 + other / 40 == t % 5 + t / 40) << lane;
    CHECK_ALL(std::vector<int>(&got[8 * t], &got[8 * t] + 8),
              (std::vector<int>{of(0) - of(1), 1 << ((t ^ 2) & 15), of(0) - of(4), of(0) - of(8),
                                of(0) - of(16), of(t & 8), of(6), int(equal)}));
  }
}

__global__ void numbers(const float* in, double* out) {
  const float big = in[0], zero = in[1], tiny = in[2], one = in[3], nan = in[4];
  const __nv_bfloat16 a = 1.0625f * one, small = 0x1p-40f * one; // a * a is a tie.
  const double results[] = {double(__float2int_rn(big)),
                            double(__float2int_rd(-big)),
                            double(__float2int_ru(nan)),
                            double(__float2uint_rd(-one)),
                            double(__float2uint_rz(big)),
                            double(__float2int_rn(2.5f * one)),
                            double(unsigned(float(-int(threadIdx.x) - 1))),
                            double(int(double(nan))),
                            __fdividef(8 * tiny, tiny) > 7.99f ? 8.0 : 0.0,
                            __fdividef(one, 0x1.8p126f * one),
                            double(__half_as_ushort(__float2half(-one * zero))),
                            double(__half_as_ushort(__float2half(-nan))),
                            double(__bfloat162float(__hfma(a, a, small))),
                            double(__bfloat162float(__hfma(a, a, -small))),
                            double(__bfloat162float(__hfma(-a, a, -small))),
                            double(__bfloat162float(__hfma(a, a, __nv_bfloat16(zero))))};
  for (int i = 0; i < 16; ++i) out[i] = results[i];
}

void check_numbers() {
  double* out = device_array<double>(16);
  numbers<<<1, 1>>>(upload(std::vector<float>{1e10f, 0, 0x1p-140f, 1, NAN}), out);
  CHECK_ALL(download(out, 16),
            (std::vector<double>{INT_MAX, INT_MIN, 0, 0, UINT_MAX, 2, 0, INT_MIN, 8, 0, 0x8000,
                                 0x7FFF, 1.1328125, 1.125, -1.1328125, 1.125}));
}

struct Totals {
  double wide;
  float single;
  __half2 pair;
};

__global__ void add_up(Totals* totals) {
  __shared__ float own;
  if (threadIdx.x == 0) own = 0;
  __syncthreads();
  atomicAdd(&own, 2.0f);
  __syncthreads();
  atomicAdd(&totals->single, own);
  atomicAdd(&totals->wide, 0.5);
  atomicAdd(&totals->pair, __floats2half2_rn(1, -2));
}

// One kernel adds to the device's memory, then to the host's, then to the device's again.
void check_sums() {
  Totals *pinned = nullptr, *on_device = device_array<Totals>(1, 0);
  CUDA_OK(cudaHostAlloc(&pinned, sizeof *pinned, cudaHostAllocMapped));
  *pinned = {};
  for (Totals* totals : {on_device, pinned, on_device}) add_up<<<1, 96>>>(totals);
  CUDA_OK(cudaDeviceSynchronize());
  int launches = 0;
  for (const Totals& totals : {*pinned, download(on_device, 1)[0]}) {
    ++launches;
    CHECK_EQ(totals.single, launches * 96 * 192);
    CHECK_EQ(totals.wide, launches * 48);
    CHECK_EQ(__low2float(totals.pair), launches * 96);
    CHECK_EQ(__high2float(totals.pair), launches * -192);
  }
}

__global__ void add_counted_from_one(float* totals) { atomicAdd(&totals[1], 1.0f); }

// The argument lies before the host's memory, so it does not show what the kernel reaches.
void check_sum_past_argument() {
  float* pinned = nullptr;
  CUDA_OK(cudaHostAlloc(&pinned, sizeof *pinned, cudaHostAllocMapped));
  *pinned = 0;
  add_counted_from_one<<<1, 96>>>(pinned - 1);
  CUDA_OK(cudaDeviceSynchronize());
  CHECK_EQ(*pinned, 96);
}

int main() {
  check_swaps();
  check_numbers();
  check_sums();
  check_sum_past_argument();
  puts("PASS");
}
