#include "common.cuh"
#ifndef KERNEL
#define KERNEL(seed)
#endif

namespace seed_6148 {
__shared__ word board[2][kSlots], own[kSlots];
__shared__ volatile word step[kSlots];
__device__ word helper2(const word* in, word* mine, word n, word& phase, word lanes, word x, word* given) {
  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
  q = given;
{
q = (u * t) % 2 == 0 ? &a : own + t;
}
  return a + b + c + item.sum();
}
__global__ void kernel_6148(const word* in, word* out, word n) {
  word x = 0, phase = 0;
  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
  word* mine = out + (blockIdx.x * kSlots + t) * kResults;
  own[t] = board[0][t] = board[1][t] = t;
  __syncthreads();
for (word i0 = 0; i0 < (-b) % 4; ++i0) {
for (word i1 = 0; i1 < blockIdx.x % 4; ++i1) {
{ const word got = helper2(in, mine, n, phase, 0, (word)TO_INT((float)(int)in[*q % kSlots] * 2.0f), &a); c += got; }
for (word i3 = 0; i3 < n % 4; ++i3) {
if ((b % 2 && item.x % 3)) mine[1] += (5u ^ t);
}
}
}
item.p = item.x % 4 != 1 ? mine + 2 : q;
board[phase % 2][t] = (word)((int)item.list[1] < (int)c);
__syncthreads();
++phase;
mine[1] += b += board[~phase % 2][(word)(unsigned short)c % (blockDim.x * blockDim.y)];
if ((int)(*q >> 3u) < (int)c) {
if ((u + n) % 3 != 1) {
if ((b % 2 && (word)TO_INT((float)(int)item.x * 2.0f) % 3)) {
board[phase % 2][t] = (word)(signed char)threadIdx.y;
__syncthreads();
++phase;
mine[1] += c += board[~phase % 2][(word)TO_INT((float)(int)*q * 2.0f) % (blockDim.x * blockDim.y)];
u = n + 1;
}
if (q != item.p) {
u = u;
}
else {
u = (u + n);
if (n > 2u) return;
}
}
else {
item.bits += ((1u % 6u) % 4u); item.signed_bits = (int)(((*q / (item.x | 1u)) * (word)(((unsigned long long)item.list[1] * c) >> 20)) % 64) - 32;
}
board[phase % 2][t] = *item.p;
__syncthreads();
++phase;
mine[1] += a += board[~phase % 2][5u % (blockDim.x * blockDim.y)];
}
  mine[0] += a ^ b * 3 ^ c * 5 ^ item.sum() ^ own[t];
}
}
KERNEL(6148)

