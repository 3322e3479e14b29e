// flags: -arch=sm_90
// PTX's warp operations, named barriers and mbarriers.
#include "../check.h"

__global__ void warps(unsigned *out) {
  const unsigned n = threadIdx.x;
  out += 8 * n;
  unsigned sum = n;
  for (int step = 1; step < 8; step *= 2) // A scan of each eight lanes.
    asm volatile("{ .reg .u32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0x1800, 0xFFFFFFFF; @p add.u32 %0, %0, r; }"
                 : "+r"(sum) : "r"(step));
  out[0] = sum;
  asm volatile("shfl.sync.down.b32 %0, %1, 3, 31, -1;" : "=r"(out[1]) : "r"(n));
  asm volatile("shfl.sync.idx.b32 %0, %1, 18, 0x101F, -1;" : "=r"(out[2]) : "r"(n));
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 37; vote.sync.ballot.b32 %0, !p, -1; }" : "=r"(out[3]) : "r"(n));
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 37; vote.sync.uni.pred p, p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(out[4]) : "r"(n));
  asm volatile("match.any.sync.b32 %0, %1, -1;" : "=r"(out[5]) : "r"(n / 4));
  asm volatile("redux.sync.min.s32 %0, %1, -1;" : "=r"(out[6]) : "r"(5 - n));
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %1, 37; bar.red.popc.u32 %0, 0, p; }" : "=r"(out[7]) : "r"(n));
}

// Warp 0 produces and warp 1 consumes, while warp 2 takes no part.
__global__ void named(unsigned *out) {
  __shared__ unsigned slot[32];
  const unsigned lane = threadIdx.x % 32;
  for (unsigned round = 0; round < 3; ++round) {
    if (threadIdx.x < 32) {
      slot[lane] = 100 * round + lane;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else if (threadIdx.x < 64) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      out[32 * round + lane] = slot[31 - lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}

// A count of 0 stands for the whole block.
__global__ void uncounted(unsigned *out, unsigned count) {
  __shared__ unsigned slot[96];
  slot[threadIdx.x] = 2 * threadIdx.x;
  asm volatile("bar.sync 3, %0;" ::"r"(count) : "memory");
  out[threadIdx.x] = slot[95 - threadIdx.x];
}

// The first phase waits for a bulk copy, and the second for the threads' own stores.
__global__ void phases(const unsigned *in, unsigned *out) {
  __shared__ alignas(16) unsigned copied[64], doubled[64];
  __shared__ unsigned long long barrier;
  const unsigned n = threadIdx.x, address = __cvta_generic_to_shared(&barrier);
  if (n == 0) {
    asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(address) : "memory");
    asm volatile("fence.proxy.async;" ::: "memory");
  }
  __syncthreads();
  unsigned long long token;
  if (n == 0) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 256;" ::"r"(address) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];"
                 ::"r"(unsigned(__cvta_generic_to_shared(copied))), "l"(in), "r"(address) : "memory");
  } else {
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(token) : "r"(address) : "memory");
  }
  asm volatile("{ .reg .pred p; WAIT: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra WAIT; }" ::"r"(address) : "memory");
  doubled[n] = 2 * copied[n];
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(token) : "l"(&barrier) : "memory");
  for (unsigned done = 0; !done;)
    asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(address), "l"(token) : "memory");
  out[n] = doubled[63 - n];
}

int main() {
  unsigned *out = device_array<unsigned>(8 * 64);
  warps<<<1, 64>>>(out);
  std::vector<unsigned> want;
  for (unsigned n = 0; n < 64; ++n)
    want.insert(want.end(), {(n / 8 * 8 + n) * (n % 8 + 1) / 2, n % 32 < 29 ? n + 3 : n, n / 16 * 16 + 2,
                             n < 32 ? 0 : ~31u, n < 32, 15u << (n & 28), 5 - (n | 31), 37});
  CHECK_ALL(download(out, 8 * 64), want);

  named<<<1, 96>>>(out);
  want.clear();
  for (unsigned i = 0; i < 96; ++i) want.push_back(i / 32 * 100 + 31 - i % 32);
  CHECK_ALL(download(out, 96), want);

  uncounted<<<1, 96>>>(out, 0);
  for (unsigned i = 0; i < 96; ++i) want[i] = 2 * (95 - i);
  CHECK_ALL(download(out, 96), want);

  const auto in = sample<unsigned>(64, 1, 999);
  phases<<<1, 64>>>(upload(in), out);
  want.clear();
  for (int n = 63; n >= 0; --n) want.push_back(2 * in[n]);
  CHECK_ALL(download(out, 64), want);
  puts("PASS");
}
