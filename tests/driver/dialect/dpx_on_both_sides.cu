// Every DPX function gives host code what it gives a kernel.
#include "expect.h"

#define ALL(E, a, b, c)                                                                            \
  __vi##E##3_s32(a, b, c), __vi##E##3_u32(a, b, c), __vi##E##3_s16x2(a, b, c),                     \
  __vi##E##3_u16x2(a, b, c), __vi##E##_s32_relu(a, b), __vi##E##_s16x2_relu(a, b),                 \
  __vi##E##3_s32_relu(a, b, c), __vi##E##3_s16x2_relu(a, b, c), __viadd##E##_s32(a, b, c),         \
  __viadd##E##_u32(a, b, c), __viadd##E##_s16x2(a, b, c), __viadd##E##_u16x2(a, b, c),             \
  __viadd##E##_s32_relu(a, b, c), __viadd##E##_s16x2_relu(a, b, c), __vib##E##_s32(a, b, &p), p,   \
  __vib##E##_u32(a, b, &p), p, __vib##E##_s16x2(a, b, &p, &q), p, q, __vib##E##_u16x2(a, b, &p, &q), p, q

__host__ __device__ int digest() {
  unsigned sum = 0, a = 0x8000ffff, b = 0x7fff0001, c = 5;
  for (int round = 0; round < 50; ++round) {
    bool p, q;
    const long long all[] = {ALL(min, a, b, c), ALL(max, a, b, c)};
    for (long long each : all) sum = sum * 31 + unsigned(each);
    c = b, b = a, a = a * 1664525u + 1013904223u;
  }
  return sum;
}

__global__ void on_device(int* out) { *out = digest(); }

int main() {
  EXPECT(result_of(on_device) == digest());
  EXPECT(__viaddmax_s16x2(0x0001ffff, 0x00010001, 0x8000ffff) == 0x00020000);
  puts("PASS");
}
