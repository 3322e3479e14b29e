// flags: -arch=sm_90
// The syntax of inline PTX, and the instructions that reach memory.
#include "../check.h"

using Long = unsigned long long;

// Each expansion has its own registers and labels. A branch becomes a goto.
__device__ __forceinline__ unsigned triangle(unsigned n) {
  unsigned sum;
  asm("{ .reg .pred done; .reg .u32 r<2>; // counts down\n"
      "  mov.u32 r0, %1; mov.u32 r1, 0;\n"
      "AGAIN: setp.eq.u32 done, r0, 0; @done bra END;\n"
      "  add.u32 r1, r1, r0; sub.u32 r0, r0, 1; bra AGAIN;\n"
      "END: mov.u32 %0, r1; }"
      : "=r"(sum) : "r"(n));
  return sum;
}

__global__ void syntax(unsigned *out) {
  const unsigned n = threadIdx.x;
  out += 9 * n;
  out[0] = triangle(n) + triangle(3);
  asm("{ .reg .b16 low, high; mov.b32 {low, high}, %1; mov.b32 %0, {high, low}; }"
      : "=r"(out[1]) : "r"(0x10000 * n + 7));
  // A register outlives its statement.
  asm volatile("{ .reg .pred odd; setp.ne.u32 odd, %0, 0;" ::"r"(n % 2));
  out[2] = 5;
  asm volatile("@!odd mov.u32 %0, (%1 << 2) + 0x10; }" : "+r"(out[2]) : "n"(3));
  // So does the carry.
  asm volatile("add.cc.u32 %0, %1, 0xFFFFFFFE;" : "=r"(out[3]) : "r"(n));
  asm volatile("addc.u32 %0, 10, 0;" : "=r"(out[4]));
  asm("{ .reg .u32 t; mov.u32 t, %%tid.x; mov.u32 %0, %%ntid.x; mad.lo.u32 %0, t, 100, %0; }" : "=r"(out[5]));
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(out[6]));
  float real;
  asm("fma.rn.f32 %0, %1, 0f40000000, 0.5;" : "=f"(real) : "f"(float(n)));
  out[7] = 2 * real;
  // AMD's compiler would divide this in too few bits.
  asm("rem.u32 %0, %1, %2;" : "=r"(out[8]) : "r"(threadIdx.x - 1), "r"(blockDim.x - 1));
}

__global__ void move(const uint4 *in, const signed char *bytes, uint4 *out, int *signs) {
  __shared__ uint4 tile[64];
  const unsigned n = threadIdx.x, start = __cvta_generic_to_shared(tile);
  uint4 v;
  asm("ld.global.nc.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(in + n));
  asm volatile("st.shared.v4.u32 [%0], {%1, %2, %3, %4};" ::"r"(start + 16 * n), "r"(v.w), "r"(v.z), "r"(v.y), "r"(v.x) : "memory");
  asm volatile("bar.sync 0;" ::: "memory");
  unsigned other;
  asm("{ .reg .u64 a; cvta.to.shared.u64 a, %1; cvt.u32.u64 %0, a; }" : "=r"(other) : "l"(&tile[63 - n]));
  asm volatile("ld.shared.v2.u32 {%0, %1}, [%2+8];" : "=r"(v.x), "=r"(v.y) : "r"(other) : "memory");
  v.z = ((const uint4 *)__cvta_shared_to_generic(other))->x;
  asm volatile("ld.acquire.cta.u32 %0, [%1+4];" : "=r"(v.w) : "l"(&tile[63 - n]) : "memory");
  asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(out + n), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w) : "memory");
  asm("ld.global.s8 %0, [%1];" : "=r"(signs[n]) : "l"(bytes + n));
}

__global__ void update(unsigned *words, float *real, Long *wide) {
  __shared__ unsigned count;
  const unsigned n = threadIdx.x, address = __cvta_generic_to_shared(&count);
  if (n == 0) count = 0;
  __syncthreads();
  asm volatile("red.shared.add.u32 [%0], %1;" ::"r"(address), "r"(n) : "memory");
  asm volatile("red.release.gpu.global.max.u32 [%0+4], %1;" ::"l"(words), "r"(n) : "memory");
  asm volatile("red.global.inc.u32 [%0+8], 9;" ::"l"(words) : "memory");
  asm volatile("red.add.f32 [%0], 0f3F000000;" ::"l"(real) : "memory");
  asm volatile("fence.acq_rel.gpu;" ::: "memory");
  __syncthreads();
  if (n != 0) return;
  words[0] = count;
  asm volatile("atom.acq_rel.gpu.cas.b64 %0, [%1], 0, %2;" : "=l"(wide[1]) : "l"(wide), "l"(1ULL << 40) : "memory");
  asm volatile("atom.global.exch.b64 %0, [%1], 3;" : "=l"(wide[2]) : "l"(wide) : "memory");
}

// Thread n asks for n % 5 words of its four.
__global__ void copy(const uint4 *in, uint4 *out) {
  extern __shared__ uint4 staged[];
  const unsigned n = threadIdx.x, own = __cvta_generic_to_shared(staged + n);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(own), "l"(in + n), "r"(n % 5 * 4));
  asm volatile("cp.async.commit_group;");
  asm volatile("cp.async.wait_group 0;" ::: "memory");
  __syncthreads();
  out[n] = staged[63 - n];
}

int main() {
  unsigned *words = device_array<unsigned>(9 * 64);
  syntax<<<1, 64>>>(words);
  std::vector<unsigned> want;
  for (unsigned n = 0; n < 64; ++n)
    want.insert(want.end(), {n * (n + 1) / 2 + 6, 0x70000 + n, n % 2 ? 5u : 28u, n - 2, 10u + (n >= 2),
                             100 * n + 64, (2u << n % 32) - 1, 4 * n + 1, (n - 1) % 63});
  CHECK_ALL(download(words, 9 * 64), want);

  const auto in = sample<unsigned>(4 * 64, 1, 99999);
  const auto bytes = sample<signed char>(64, -128, 127);
  const uint4 *vectors = (uint4 *)upload(in);
  int *signs = device_array<int>(64);
  move<<<1, 64>>>(vectors, upload(bytes), (uint4 *)words, signs);
  want.clear();
  for (int n = 63; n >= 0; --n)
    for (int part : {1, 0, 3, 2}) want.push_back(in[4 * n + part]);
  CHECK_ALL(download(words, 4 * 64), want);
  CHECK_ALL(download(signs, 64), bytes);

  copy<<<1, 64, 64 * sizeof(uint4)>>>(vectors, (uint4 *)words);
  want.clear();
  for (int n = 63; n >= 0; --n)
    for (int part = 0; part < 4; ++part) want.push_back(part < n % 5 ? in[4 * n + part] : 0);
  CHECK_ALL(download(words, 4 * 64), want);

  words = device_array<unsigned>(3, 0);
  float *real = device_array<float>(1, 0);
  Long *wide = device_array<Long>(3, 0);
  update<<<1, 64>>>(words, real, wide);
  CHECK_ALL(download(words, 3), (std::vector<unsigned>{2016, 63, 4}));
  CHECK_EQ(download(real, 1)[0], 32);
  CHECK_ALL(download(wide, 3), (std::vector<Long>{3, 0, 1ULL << 40}));
  puts("PASS");
}
