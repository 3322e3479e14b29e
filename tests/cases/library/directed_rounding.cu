// floats only: it leaves out the doubles where there are none
// Arithmetic and conversions that name a rounding direction match the host's under fesetround, bit
// for bit, from subnormal numbers to overflow.
#include "../check.h"
#include <cfenv>
#include <cstring>
#include <limits>

constexpr int kOperations = 7, kResults = 4 * kOperations;

#define IN_DIRECTION(p, fused, convert, d)                                                         \
  *out++ = p##add##d(a, b), *out++ = p##sub##d(a, b), *out++ = p##mul##d(a, b);                    \
  *out++ = p##div##d(a, b), *out++ = p##sqrt##d(a), *out++ = fused##d(a, b, c);                    \
  *out++ = convert##d(whole);

#define KERNEL(T, p, fused, convert)                                                               \
  __global__ void compute(const T* in, const long long* wholes, T* out) {                          \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                           \
    const T a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];                                   \
    const long long whole = wholes[i];                                                             \
    out += kResults * i;                                                                           \
    IN_DIRECTION(p, fused, convert, _rn)                                                           \
    IN_DIRECTION(p, fused, convert, _rz)                                                           \
    IN_DIRECTION(p, fused, convert, _ru)                                                           \
    IN_DIRECTION(p, fused, convert, _rd)                                                           \
  }
KERNEL(float, __f, __fmaf, __ll2float)
KERNEL(double, __d, __fma, __ll2double)

// Volatile keeps the host's compiler from moving the arithmetic past the change of direction.
template <class T>
void on_host(int direction, volatile T a, volatile T b, volatile T c, volatile long long whole,
             volatile T* out) {
  fesetround(direction);
  out[0] = a + b, out[1] = a - b, out[2] = a * b, out[3] = a / b;
  out[4] = std::sqrt(T(a)), out[5] = std::fma(T(a), T(b), T(c)), out[6] = T(whole);
  fesetround(FE_TONEAREST);
}

template <class T> void check_type() {
  using Limits = std::numeric_limits<T>;
  const T edges[16] = {0,
                       -T(0),
                       1,
                       -1,
                       3,
                       -T(1) / 3,
                       T(0.1),
                       T(1e10),
                       T(-1e-20),
                       Limits::max(),
                       -Limits::max(),
                       Limits::min(),
                       Limits::epsilon(),
                       Limits::denorm_min(),
                       -3 * Limits::denorm_min(),
                       Limits::infinity()};
  std::vector<T> in;
  for (int i = 0; i < 4096; ++i)
    in.insert(in.end(), {edges[i % 16], edges[i / 16 % 16], edges[i / 256]});
  for (T number : sample<T>(3 * 1024, -999999, 999999)) in.push_back(number / 977);
  const auto any_bits = sample<unsigned char>(3 * 1024 * sizeof(T), 0, 255);
  in.resize(in.size() + 3 * 1024);
  memcpy(&in[in.size() - 3 * 1024], any_bits.data(), any_bits.size());
  const int count = in.size() / 3;
  std::vector<long long> wholes;
  for (long long number : sample<long long>(count, -999999, 999999))
    wholes.push_back(number * 9000000000001 >> wholes.size() % 48);

  T* out = device_array<T>(kResults * count);
  compute<<<count / 64, 64>>>(upload(in), upload(wholes), out);
  const auto got = download(out, kResults * count);
  const int directions[4] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  for (int i = 0; i < count; ++i) {
    T want[kResults];
    for (int d = 0; d < 4; ++d)
      on_host<T>(directions[d], in[3 * i], in[3 * i + 1], in[3 * i + 2], wholes[i],
                 want + d * kOperations);
    for (int r = 0; r < kResults; ++r) {
      const T result = got[i * kResults + r];
      if (std::isnan(want[r]) ? std::isnan(result) : !memcmp(&result, &want[r], sizeof(T)))
        continue;
      printf("FAIL operation %d, direction %d, of %a %a %a %lld: got %a, want %a\n",
             r % kOperations, r / kOperations, in[3 * i], in[3 * i + 1], in[3 * i + 2], wholes[i],
             result, want[r]);
      exit(1);
    }
  }
}

__global__ void reciprocal_roots(float* x) { x[threadIdx.x] = __frsqrt_rn(x[threadIdx.x]); }

void check_reciprocal_roots() {
  std::vector<float> in = sample<float>(256, 1, 1 << 24), want;
  for (int i = 0; i < 256; ++i) {
    in[i] = std::ldexp(i % 3 ? in[i] : 1, i * 7 % 250 - 149);
    want.push_back(1 / sqrtl(in[i]));
  }
  float* x = upload(in);
  reciprocal_roots<<<1, 256>>>(x);
  CHECK_ALL(download(x, 256), want);
}

int main() {
  check_type<float>();
  check_reciprocal_roots();
  int has_doubles = 0;
  CUDA_OK(cudaDeviceGetAttribute(&has_doubles, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0));
  if (has_doubles) check_type<double>();
  puts("PASS");
}
