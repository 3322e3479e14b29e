// Every half goes to both 8-bit formats and back, with the bits that CUDA 13.0 gives on the host.
#include "../check.h"
#include <cuda_fp8.h>

constexpr int kHalves = 1 << 16;

template <class One, class Two, class Four>
__host__ __device__ unsigned conversions(__half_raw raw, __nv_fp8_interpretation_t kind) {
  const float value = __half2float(raw);
  if (value != value) return (float)One(value) != (float)One(value);
  const One one(value);
  const Two two(make_float2(value * 1.0001f, -value / 300));
  const float4 four = (float4)Four(__half2(raw, raw), (__half2)two);
  const __nv_fp8_storage_t unlimited = __nv_cvt_halfraw_to_fp8(raw, __NV_NOSAT, kind);
  const unsigned parts[] = {one.__x, two.__x, unlimited, One(int(value)).__x,
                            __nv_cvt_fp8_to_halfraw(unlimited, kind).x,
                            unsigned(int(one)), (unsigned char)one, bool(one),
                            One(__nv_bfloat16(one)).__x, unsigned(int(four.x + 4 * four.w))};
  unsigned mixed = 0;
  for (unsigned part : parts) mixed = mixed * 8191 + part;
  return mixed;
}

__host__ __device__ unsigned both_formats(unsigned short bits) {
  const __half_raw raw = {bits};
  if (fabsf(__half2float(raw)) == INFINITY)
    return __nv_fp8_e5m2(__half(raw)).__x << 8 | __nv_cvt_halfraw_to_fp8(raw, __NV_NOSAT, __NV_E5M2);
  return conversions<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3>(raw, __NV_E4M3) * 3 +
         conversions<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2>(raw, __NV_E5M2);
}

__global__ void convert_all(unsigned *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = both_formats(i);
}

int main() {
  std::vector<unsigned> on_host(kHalves);
  unsigned checksum = 0;
  for (int i = 0; i < kHalves; ++i) checksum = checksum * 31 + (on_host[i] = both_formats(i));
  CHECK_EQ(checksum, 1936264028u);
  unsigned *out = device_array<unsigned>(kHalves);
  convert_all<<<kHalves / 128, 128>>>(out);
  CHECK_ALL(download(out, kHalves), on_host);
  puts("PASS");
}
