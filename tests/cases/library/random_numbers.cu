// XORWOW, Philox and MRG32k3a give the numbers that cuRAND 13.0 gives, far into a sequence.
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
  out[20] = curand_log_normal2(&own, 1, 0.5f).y;
  out[21] = curand_log_normal2_double(&own, 1, 0.5).x;
  out[22] = curand_log_normal4(&own, 1, 0.5f).z;
  out[23] = curand_uniform4_double(&own).w;
  out[24] = curand_normal4_double(&own).z;
  out[25] = curand_log_normal4_double(&own, 1, 0.5).w;
  out[26] = curand_Philox4x32_10(uint4{1, 2, 3, 4}, uint2{5, 6}).z;
  curandStateMRG32k3a_t mrg;
  draw(&mrg, out + 27);
  skipahead_subsequence(5, &mrg);
  out[35] = curand_normal2(&mrg).y;
}

int main() {
  const std::vector<double> want = {
      3999215966,        0.9307861328125,   0.914009675689111,   1.46620690822601,
      1.70282034012729,  1.51854610443115,  -1.39001491238204,   841680511,
      1078517649,        0.561647415161133, 0.00841517769731581, -0.0391719378530979,
      -2.45069643790172, 4.37967395782471,  2.11685323655168,    1778377750,
      3803670123,        0.581545353,       0.671052940508764,   1.68371868,
      1.48830366135,     4.68301281537,     3.9157576561,        0.0311303522952,
      0.0625697440447,   3.56408026826,     1637377849,          1241310278,
      0.890218496323,    0.616119532792,    -1.27354300022,      -0.570307644127,
      4.54149484634,     1.05234911689,     3897658373,          -1.48656821251};
  double* out = device_array<double>(want.size());
  draw_all<<<1, 1>>>(device_array<curandState>(1), out);
  const auto got = download(out, want.size());
  for (size_t i = 0; i < want.size(); ++i) compare(got[i], want[i], 1e-5, "number", __LINE__, i);
  puts("PASS");
}
