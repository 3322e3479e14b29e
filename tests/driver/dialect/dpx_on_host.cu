// The DPX minima and maxima exist in host code too, and the _u32 ones compare as unsigned.
#include "../../cases/check.h"

__global__ void largest(const unsigned *in, unsigned *out) { *out = __vimax3_u32(in[0], in[1], in[2]); }

int main() {
  const std::vector<unsigned> in{70, 0x90000000u, 9};
  unsigned *out = device_array<unsigned>(1);
  largest<<<1, 1>>>(upload(in), out);
  CHECK_EQ(download(out, 1)[0], 0x90000000u);
  CHECK_EQ(__vimax3_u32(in[0], in[1], in[2]), 0x90000000u);
  puts("PASS");
}
