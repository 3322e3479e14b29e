// flags: -ftz=true
// -ftz=true flushes subnormal floats to zero and leaves subnormal doubles alone.
#include "../check.h"

template <class T> __global__ void multiply(const T *a, const T *b, T *out) {
  out[threadIdx.x] = a[threadIdx.x] * b[threadIdx.x];
}

template <class T> std::vector<T> products(std::vector<T> a, std::vector<T> b) {
  T *out = device_array<T>(a.size());
  multiply<<<1, a.size()>>>(upload(a), upload(b), out);
  return download(out, a.size());
}

const int kResults = 11;

// Floats and doubles in one kernel. `narrow` is {2^-140, 2^-100, 2^-126}, and `wide` is 2^-1060.
__global__ void mixed(const float *narrow, double wide, double *out) {
  const float tiny = narrow[0];
  out[0] = wide * 2;
  out[1] = tiny * 0x1p60f;
  out[2] = narrow[1] * 0x1p-40f;
  out[3] = tiny;
  out[4] = __float_as_int(float(wide * 0x1p920));
  out[5] = tiny > 0;
  out[6] = __float_as_int(tiny);
  out[7] = __float_as_int(fmaxf(tiny, -1.0f));
  float sum = narrow[2] * 1.5f;
  sum -= narrow[2];
  out[8] = __float_as_int(sum);
  out[9] = __float_as_int(narrow[2] / -narrow[1] * narrow[1] / 4);
  out[10] = sqrt(wide);
}

// Divisions and functions, in a kernel with no doubles.
__global__ void functions(const float *in, float *out) {
  const float tiny = in[0], small = in[1];
  out[0] = sqrtf(tiny);
  out[1] = tiny / small;
  out[2] = fmaf(tiny, 1 / small, 0);
  out[3] = __fmul_rn(tiny, 1 / small);
  out[4] = fmaf(small, small, small * 0) * 0x1p100f;
}

int main() {
  // A subnormal result, a subnormal operand, and neither.
  auto wide = products<double>({0x1p-1000, 0x1p-1060, 3}, {0x1p-50, 0x1p100, 5});
  CHECK_ALL(wide, (std::vector<double>{0x1p-1050, 0x1p-960, 15}));
  auto narrow = products<float>({0x1p-100f, 0x1p-140f, 3}, {0x1p-40f, 0x1p60f, 5});
  CHECK_ALL(narrow, (std::vector<float>{0, 0, 15}));

  double *out = device_array<double>(kResults);
  mixed<<<1, 1>>>(upload<float>({0x1p-140f, 0x1p-100f, 0x1p-126f}), 0x1p-1060, out);
  CHECK_ALL(download(out, kResults),
            (std::vector<double>{0x1p-1059, 0, 0, 0, 0, 0, 512, 0, 0, -0x1p31, 0x1p-530}));

  float *flushed = device_array<float>(5);
  functions<<<1, 1>>>(upload<float>({0x1p-140f, 0x1p-70f}), flushed);
  CHECK_ALL(download(flushed, 5), std::vector<float>(5, 0));
  puts("PASS");
}
