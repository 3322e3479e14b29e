// The XORWOW and Philox generators give the numbers that cuRAND 13.0 gives, far into a sequence.
#include "../check.h"
#include <curand_kernel.h>

template <class State> __device__ void draw(State* state, double* out) {
  curand_init(0x123456789ABCDEF, 1000003, 70001, state);
  *out++ = curand(state);
  *out++ = curand_uniform(state);
  *out++ = curand_uniform_double(state);
  *out++ = curand_normal(state);
  *out++ = curand_normal_double(state);
  *out++ = curand_log_normal(state, 1, 0.5f);
  *out++ = curand_normal_double(state);
  skipahead(1ULL << 40, state);
  skipahead_sequence(7, state);
  *out++ = curand(state);
}

__global__ void draw_all(curandState* stored, double* out) {
  curandStatePhilox4_32_10_t own;
  draw(stored, out);
  draw(&own, out + 8);
  out[16] = curand4(&own).w;
  out[17] = curand_uniform4(&own).z;
  out[18] = curand_uniform2_double(&own).y;
  out[19] = curand_normal4(&own).w;
}

int main() {
  const std::vector<double> want = {
      3999215966,        0.9307861328125,   0.914009675689111,   1.46620690822601,
      1.70282034012729,  1.51854610443115,  -1.39001491238204,   841680511,
      1078517649,        0.561647415161133, 0.00841517769731581, -0.0391719378530979,
      -2.45069643790172, 4.37967395782471,  2.11685323655168,    1778377750,
      3803670123,        0.581545353,       0.671052940508764,   1.68371868};
  double* out = device_array<double>(want.size());
  draw_all<<<1, 1>>>(device_array<curandState>(1), out);
  const auto got = download(out, want.size());
  for (size_t i = 0; i < want.size(); ++i) compare(got[i], want[i], 1e-5, "number", __LINE__, i);
  puts("PASS");
}
