// nvcc fuses a product that has other uses too, and a driver need not. Either result is right, even
// where it is then kept as a double.
#include "../check.h"

__global__ void widen(const float* in, double* out) {
  const float product = 3 * in[threadIdx.x];
  out[2 * threadIdx.x] = 1 + product;
  out[2 * threadIdx.x + 1] = product;
}

int main() {
  std::vector<float> in = sample<float>(256, 1, 9999);
  for (float& value : in) value /= 40009;
  double* out = device_array<double>(512);
  widen<<<1, 256>>>(upload(in), out);
  const std::vector<double> got = download(out, 512);
  for (int i = 0; i < 256; ++i) {
    CHECK_NEAR(got[2 * i], 1 + 3.0 * in[i], 2e-7);
    CHECK_EQ(got[2 * i + 1], 3 * in[i]);
  }
  puts("PASS");
}
