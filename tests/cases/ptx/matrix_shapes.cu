// flags: -arch=sm_90
// The shapes of mma.sync that wmma.cu leaves out, and the instructions that move matrices.
#include "../check.h"
#include <cuda_fp16.h>

constexpr int kThreads = 64;

// Every shape gets the same registers: four of A and two of B.
__global__ void multiply(const unsigned *halves, const unsigned *bits, float *reals, int *wholes) {
  const unsigned *h = halves + 6 * threadIdx.x, *r = bits + 6 * threadIdx.x;
  float *f = reals + 4 * threadIdx.x;
  int *d = wholes + 4 * threadIdx.x, *e = d + 4 * kThreads;
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%7, %7, %7, %7};"
      : "=f"(f[0]), "=f"(f[1]), "=f"(f[2]), "=f"(f[3]) : "r"(h[0]), "r"(h[1]), "r"(h[4]), "f"(0.0f));
#define INTEGERS(form, d)                                                                          \
  asm("mma.sync.aligned." form " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %10, %10, %10};" \
      : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3])                                             \
      : "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3]), "r"(r[4]), "r"(r[5]), "r"(0))
  INTEGERS("m16n8k32.row.col.s32.u8.s8.s32", d);
  INTEGERS("m16n8k64.row.col.s32.s4.u4.s32", e);
}

// Lane 4g + t has rows g and g + 8 of A in turn, and column g of B. k runs through a register, then
// through the four lanes, and then on to the next registers.
template <class Left, class Right>
std::vector<double> product(const std::vector<unsigned> &registers, int width, int depth, Left left, Right right) {
  const int packed = 32 / width;
  std::vector<double> all;
  for (int thread = 0; thread < kThreads; ++thread)
    for (int i = 0; i < 4; ++i) {
      double sum = 0;
      for (int k = 0; k < depth; ++k) {
        const auto field = [&](int group, int index) {
          return registers[6 * (thread / 32 * 32 + 4 * group + k / packed % 4) + index] >> k % packed * width & ((1 << width) - 1);
        };
        sum += left(field(thread % 32 / 4, k / packed / 4 * 2 + i / 2)) * right(field(thread % 4 * 2 + i % 2, 4 + k / packed / 4));
      }
      all.push_back(sum);
    }
  return all;
}

// Each warp loads four 8x8 matrices. It stores the first two transposed, and the others as they were.
__global__ void transpose(const unsigned short *in, unsigned short *out, unsigned *held) {
  __shared__ alignas(16) unsigned short tile[8 * kThreads];
  for (int i = threadIdx.x; i < 8 * kThreads; i += kThreads) tile[i] = in[i];
  __syncthreads();
  const unsigned row = __cvta_generic_to_shared(tile + 8 * threadIdx.x);
  unsigned m[4];
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(m[0]), "=r"(m[1]), "=r"(m[2]), "=r"(m[3]) : "r"(row) : "memory");
  held[threadIdx.x] = m[2];
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];" : "=r"(m[0]), "=r"(m[1]) : "r"(row) : "memory");
  for (int i = 0; i < 4; ++i) asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(m[i]));
  asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%4], {%0, %1, %2, %3};"
               ::"r"(m[0]), "r"(m[1]), "r"(m[2]), "r"(m[3]), "r"(row) : "memory");
  __syncthreads();
  for (int i = threadIdx.x; i < 8 * kThreads; i += kThreads) out[i] = tile[i];
}

int main() {
  std::vector<unsigned> halves, bits;
  const auto small = sample<float>(12 * kThreads, -99, 99);
  const auto parts = sample<unsigned>(12 * kThreads, 0, 0xFFFF);
  for (int i = 0; i < 12 * kThreads; i += 2) {
    const float scale = i % 12 < 8 ? 0x1p-24f : 1; // A is subnormal.
    halves.push_back(__half_raw(__float2half(scale * small[i])).x | unsigned(__half_raw(__float2half(scale * small[i + 1])).x) << 16);
    bits.push_back(parts[i] | parts[i + 1] << 16);
  }
  float *reals = device_array<float>(4 * kThreads);
  int *wholes = device_array<int>(8 * kThreads);
  multiply<<<1, kThreads>>>(upload(halves), upload(bits), reals, wholes);
  const auto real = [](unsigned short x) { return __half2float(__half(__half_raw{x})); };
  const auto plain = [](int x) { return x; };
  CHECK_ALL(download(reals, 4 * kThreads), product(halves, 16, 8, real, real));
  CHECK_ALL(download(wholes, 4 * kThreads), product(bits, 8, 32, plain, [](int x) { return (x ^ 128) - 128; }));
  CHECK_ALL(download(wholes + 4 * kThreads, 4 * kThreads), product(bits, 4, 64, [](int x) { return (x ^ 8) - 8; }, plain));

  const auto in = sample<unsigned short>(8 * kThreads, 0, 0xFFFF);
  unsigned short *out = device_array<unsigned short>(8 * kThreads);
  unsigned *held = device_array<unsigned>(kThreads);
  transpose<<<1, kThreads>>>(upload(in), out, held);
  std::vector<unsigned> want, pairs;
  for (int i = 0; i < 8 * kThreads; ++i) want.push_back(in[i % 256 < 128 ? i / 64 * 64 + i % 8 * 8 + i / 8 % 8 : i]);
  for (int n = 0; n < kThreads; ++n) {
    const int first = n / 32 * 256 + 128 + n % 32 * 2;
    pairs.push_back(in[first] | unsigned(in[first + 1]) << 16);
  }
  CHECK_ALL(download(out, 8 * kThreads), want);
  CHECK_ALL(download(held, kThreads), pairs);
  puts("PASS");
}
