// flags: --use_fast_math
// Under fast math a division may be off by two units in the last place, and no more.
#include "../check.h"

__global__ void divide(float* values) {
  float* const own = values + 3 * threadIdx.x;
  own[2] = own[0] / own[1];
}

int main() {
  std::vector<float> values;
  for (int i = 0; i < 200; ++i)
    values.insert(values.end(), {std::ldexp(7.0f + i, 20 - i / 4), std::ldexp(i - 90.5f, i / 2 - 50), 0});
  float* const on_device = upload(values);
  divide<<<1, 200>>>(on_device);
  values = download(on_device, values.size());
  for (size_t i = 0; i < values.size(); i += 3)
    CHECK_NEAR(values[i + 2] / ((double)values[i] / values[i + 1]), 1, 0x1p-22);
  puts("PASS");
}
