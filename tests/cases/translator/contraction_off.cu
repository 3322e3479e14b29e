// flags: -fmad=false
// With -fmad=false a product is rounded before it is added, within a statement too.
#include "../check.h"

__global__ void residues(const float* in, float* out) {
  out[0] = in[0] * in[0] - in[1];
  float product = in[0];
  product *= in[0];
  out[1] = product - in[1];
  out[2] = fmaf(in[0], in[0], -in[1]);
}

int main() {
  const float x = 1 + 0x1p-12f;
  float* out = device_array<float>(3);
  residues<<<1, 1>>>(upload(std::vector<float>{x, 1 + 0x1p-11f}), out);
  CHECK_ALL(download(out, 3), (std::vector<float>{0, 0, 0x1p-24f}));
  puts("PASS");
}
