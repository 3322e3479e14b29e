#include "common.cuh"
#ifndef KERNEL
#define KERNEL(seed)
#endif

namespace seed_5081 {
__shared__ word board[2][kSlots], own[kSlots];
__shared__ volatile word step[kSlots];
__global__ void kernel_5081(const word* in, word* out, word n) {
  word x = 0, phase = 0;
  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
  word* mine = out + (blockIdx.x * kSlots + t) * kResults;
  own[t] = board[0][t] = board[1][t] = t;
  __syncthreads();
if (t % 32 < 3u * 4) mine[1] += (a ^ a);
if (u % 2 == 0) mine[1] += (word)SHIFT_RIGHT((int)t, threadIdx.x % 40);
exchange(q, item.p);
{ word i0 = 3; while (i0-- > 0) {
if (blockIdx.x > 4u) {
if ((u * 5u + blockIdx.x) > 1u) break;
board[phase % 2][t] = a;
}
else {
if ((t / 32 == 1 || (item.x * threadIdx.x) % 5 == 0)) {
{ Item copy = item; copy.at((word)(t < 2u * 9)) = ((c >> 7u) | (threadIdx.x >> 2u)); *copy.p += 1; item = copy; }
exchange(q, item.p);
}
else {
exchange(a, b);
item.at(c) += (item.list[1] % 4u);
}
board[phase % 2][t] = (-u);
__syncthreads();
++phase;
mine[1] += a += board[~phase % 2][(word)(b % 2 == 0) % (blockDim.x * blockDim.y)];
}
}
}
for (word i1 = 0; i1 < (word)(((unsigned long long)item.x * 3u) >> 20) % 4; ++i1) {
{ word i2 = (u + n) % 4; while (i2-- > 0) {
if ((u * 3u + blockIdx.x) > 2u) {
board[phase % 2][t] = *q;
if ((t / 32 == 1 || t % 5 == 0)) mine[1] += item.x;
}
else {
b = ((4u + threadIdx.x) / (SHIFT_LEFT(t, threadIdx.x % 40) | 1u));
if ((int)item.list[1] < (int)a) mine[1] += item.x;
}
}
}
{ Item copy = item; copy.at(*q) = u; *copy.p += 1; item = copy; }
}
  mine[0] += a ^ b * 3 ^ c * 5 ^ item.sum() ^ own[t];
}
}
KERNEL(5081)

