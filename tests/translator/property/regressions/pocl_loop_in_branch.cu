#include "common.cuh"
#ifndef KERNEL
#define KERNEL(seed)
#endif

namespace seed_5056 {
__shared__ word board[2][kSlots], own[kSlots];
__shared__ volatile word step[kSlots];
__global__ void kernel_5056(const word* in, word* out, word n) {
  word x = 0, phase = 0;
  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
  word* mine = out + (blockIdx.x * kSlots + t) * kResults;
  own[t] = board[0][t] = board[1][t] = t;
  __syncthreads();
board[phase % 2][t] = (word)((a % 2 && item.list[1] % 3));
__syncthreads();
++phase;
mine[1] += a += board[~phase % 2][(t % 4u) % (blockDim.x * blockDim.y)];
{ word i0 = in[u % 8] % 4; do {
board[phase % 2][t] = SHIFT_RIGHT(t, item.list[1] % 40);
c += __syncthreads_and((int)2u < (int)a);
++phase;
mine[1] += b += board[~phase % 2][SHIFT_RIGHT(c, *q % 40) % (blockDim.x * blockDim.y)];
board[phase % 2][t] = 3u;
__syncthreads();
++phase;
mine[1] += c += board[~phase % 2][(word)(t % 2 == 0) % (blockDim.x * blockDim.y)];
}
while (i0-- > 0); }
q = (b ^ 6u) % 2 == 0 ? &c : own + t;
for (word i1 = 0; i1 < 3; ++i1) {
if ((u * 4u + blockIdx.x) % 2 == 0) {
{ word i2 = (u + n) % 4; do {
board[phase % 2][t] = (word)SHIFT_RIGHT((int)item.list[1], threadIdx.y % 40);
__syncthreads();
++phase;
mine[1] += c += board[~phase % 2][(threadIdx.y * b) % (blockDim.x * blockDim.y)];
item.p = c % 4 != 1 ? mine + 2 : q;
}
while (i2-- > 0); }
if (a % 8 < 3u) {
if (item.x % 2 == 0) mine[1] += (word)(unsigned short)a;
}
}
}
  mine[0] += a ^ b * 3 ^ c * 5 ^ item.sum() ^ own[t];
}
}
KERNEL(5056)

