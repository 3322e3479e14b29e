#include "common.cuh"
#ifndef KERNEL
#define KERNEL(seed)
#endif

namespace seed_30311 {
__shared__ word board[2][kSlots], own[kSlots];
__shared__ word posts[kSlots], lock, total, slab[kSlots];
__shared__ volatile word step[kSlots];
__global__ void kernel_30311(const word* in, word* out, word n) {
  word x = 0, phase = 0;
  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
  word* mine = out + (blockIdx.x * kSlots + t) * kResults;
  own[t] = board[0][t] = board[1][t] = t;
  __syncthreads();
if ((threadIdx.y | c) % 4 != 1) {
{ Item copy = item; copy.at((item.list[1] & ~SHIFT_RIGHT(item.list[1], a % 40))) = ((b ^ t) - (1u - item.x)); *copy.p += 1; item = copy; }
{ const bool on = (t / 32 == 1 || threadIdx.x % 5 == 0); Plain v; if (on) v.second = ++a; v.first = (*q ^ 1u); b += first_of(v); }
}
if ((u * 5u + blockIdx.x) % 2 == 0) {
{ word i0 = 3; while (i0-- > 0) {
board[phase % 2][t] = SHIFT_RIGHT(b, threadIdx.x % 40);
__syncthreads();
++phase;
mine[1] += a += board[~phase % 2][t % (blockDim.x * blockDim.y)];
}
}
}
{ Overlay v = {*item.p}; v.split.low += (t / (threadIdx.x | 1u)); *q += v.whole; }
if (c % 2 == 0) {
mine[1] += (-(a % 3u));
}
else {
{ word i1 = 3; do {
q = &item.at(((*q - t) + threadIdx.y));
}
while (i1-- > 0); }
{ Both v[2]; Both& one = v[((b % 2 && c % 3) ? a : a) % 2]; one.extra += b; item.x += v[0].sum() ^ v[1].sum(); }
}
if (q != item.p) return;
board[phase % 2][t] = c;
__syncthreads();
++phase;
mine[1] += a += board[~phase % 2][(a ^ t) % (blockDim.x * blockDim.y)];
  mine[0] += a ^ b * 3 ^ c * 5 ^ item.sum() ^ own[t];
}
}
KERNEL(30311)

