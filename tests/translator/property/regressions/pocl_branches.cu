#include "common.cuh"
#ifndef KERNEL
#define KERNEL(seed)
#endif

namespace seed_5118 {
__shared__ word board[2][kSlots], own[kSlots];
__shared__ volatile word step[kSlots];
__global__ void kernel_5118(const word* in, word* out, word n) {
  word x = 0, phase = 0;
  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
  word* mine = out + (blockIdx.x * kSlots + t) * kResults;
  own[t] = board[0][t] = board[1][t] = t;
  __syncthreads();
for (word i0 = 0; i0 < (*q / (c | 1u)) % 4; ++i0) {
if (q != item.p) {
board[phase % 2][t] = *item.p;
}
if ((a % 2 && threadIdx.x % 3)) mine[1] += u;
}
if (blockIdx.x % 2 == 0) {
if (blockIdx.x % 3 != 1) {
u = u;
q = &item.at((c ^ u));
}
else {
board[phase % 2][t] = (word)(unsigned short)item.x;
__syncthreads();
++phase;
mine[1] += b += board[~phase % 2][(item.x + threadIdx.x) % (blockDim.x * blockDim.y)];
exchange(q, item.p);
}
}
else {
board[phase % 2][t] = (b * item.x);
__syncthreads();
++phase;
mine[1] += b += board[~phase % 2][in[c % kSlots] % (blockDim.x * blockDim.y)];
if (t % 4 != 1) mine[1] += (word)(((unsigned long long)item.x * threadIdx.y) >> 20);
}
if ((u * 7u + blockIdx.x) > 5u) {
board[phase % 2][t] = (a % 8 < 7u ? c : threadIdx.y);
__syncthreads();
++phase;
mine[1] += b += board[~phase % 2][(b ^ c) % (blockDim.x * blockDim.y)];
}
else {
[&](word v) { (c % 2 ? a : *q) += v * 1u; }((t & ~b));
board[phase % 2][t] = a;
__syncthreads();
++phase;
mine[1] += b += board[~phase % 2][(word)TO_INT((float)(int)item.list[1] * 2.0f) % (blockDim.x * blockDim.y)];
}
board[phase % 2][t] = a;
exchange(q, item.p);
}
}
KERNEL(5118)

