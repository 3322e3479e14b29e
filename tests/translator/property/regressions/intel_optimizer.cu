#include "common.cuh"
#ifndef KERNEL
#define KERNEL(seed)
#endif

namespace seed_1603 {
__shared__ word board[2][kSlots], own[kSlots];
__shared__ word posts[kSlots], lock, total, slab[kSlots];
__shared__ volatile word step[kSlots];
__global__ void kernel_1603(const word* in, word* out, word n) {
  word x = 0, phase = 0;
  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
  word* mine = out + (blockIdx.x * kSlots + t) * kResults;
  own[t] = board[0][t] = board[1][t] = t;
  __syncthreads();
if (b % 8 == 0) return;
a ^= *item.p;
for (word i0 = 0; i0 < (c >> 1u) % 4; ++i0) {
item.p = (c % 2 && a % 3) ? mine + 2 : q;
if (n % 3 != 1) {
board[phase % 2][t] = (*q - a);
__syncthreads();
++phase;
mine[1] += c += board[~phase % 2][(word)(signed char)threadIdx.x % (blockDim.x * blockDim.y)];
}
}
board[phase % 2][t] = item.list[1];
__syncthreads();
++phase;
mine[1] += b += board[~phase % 2][threadIdx.y % (blockDim.x * blockDim.y)];
  mine[0] += a ^ b * 3 ^ c * 5 ^ item.sum() ^ own[t];
}
}
KERNEL(1603)

