// An unroll pragma that is misplaced, repeated or zero is only worth a warning. A macro may hold the
// directive itself.
#include "expect.h"

#define UNROLL _Pragma("unroll")
#define UNROLL_TWICE #pragma unroll 2 // As a directive.
#define NO_CHECKS #pragma nv_exec_check_disable

NO_CHECKS
template <class T> __host__ __device__ T same(T value) { return value; }

__global__ void sum(int* out) {
#pragma unroll
  int total = 0;
#pragma unroll 2
#pragma unroll 4
  for (int i = 0; i < 4; ++i) total += i;
#pragma unroll 0
  for (int i = 0; i < 4; ++i) total += i;
  UNROLL
  total += 1;
  _Pragma("unroll 2") *out = total - 1;
  UNROLL
  for (int i = 0; i < 4; ++i) total += i;
  UNROLL_TWICE
  for (int i = 0; i < 4; ++i) *out = same(*out);
}

int main() {
  EXPECT(result_of(sum) == 12);
  puts("PASS");
}
