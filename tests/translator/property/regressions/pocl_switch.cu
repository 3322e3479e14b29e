#include "common.cuh"
#ifndef KERNEL
#define KERNEL(seed)
#endif

namespace seed_114 {
__shared__ word board[2][kSlots], own[kSlots];
__shared__ volatile word step[kSlots];
__global__ void kernel_114(const word* in, word* out, word n) {
  word x = 0, phase = 0;
  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
  word* mine = out + (blockIdx.x * kSlots + t) * kResults;
  own[t] = board[0][t] = board[1][t] = t;
  step[t] = a;
  __syncthreads();
  const word lanes = __ballot_sync(~0u, 1);
{ const word lanes0 = __ballot_sync(lanes, c % 8 < 1u);
if (lanes0 >> t % 32 & 1) {
board[phase % 2][t] = threadIdx.y;
}
}
{ const word lanes1 = __ballot_sync(lanes, (a % 2 && (item.x / (item.x | 1u)) % 3));
if (lanes1 >> t % 32 & 1) {
if (c % 8 == 0) { for (word& each : item.list) each += a;
return; }
{ const word lanes2 = __ballot_sync(lanes1, (t - item.list[1]) % 4 != 1);
if (lanes2 >> t % 32 & 1) {
mine[1] = mine[1] * 31 + SHIFT_LEFT(((t / 32 == 1 || *q % 5 == 0) ? u : item.x), (item.list[1] >> 2u) % 40);
b ^= __shfl_up_sync(lanes2, SHIFT_LEFT(item.x, threadIdx.x % 40), 7u, 4);
mine[1] += a + b + c;
}
else {
if ((t / 32 == 1 || b % 5 == 0)) mine[1] += (b - b);
__syncwarp((lanes1 & ~lanes2));
mine[1] += a + b + c;
}
}
}
else {
if (t < 2u * 9) mine[1] += (-t);
{ const word lanes3 = __ballot_sync((lanes & ~lanes1), (c % 2 && (word)((t / 32 == 1 || 3u % 5 == 0)) % 3));
if (lanes3 >> t % 32 & 1) {
{ Guard name4{mine[1], SHIFT_RIGHT((threadIdx.x * t), threadIdx.x % 40)};
{
[&](word v) { c += v * 4u; }(item.sum());
++*item.p;
}
}
}
else {
if (in[u % 8] > 1u) {
if ((t / 32 == 1 || 2u % 5 == 0)) mine[1] += *item.p;
}
else {
a ^= __match_any_sync(((lanes & ~lanes1) & ~lanes3), (threadIdx.y ^ b) % 4);
mine[1] += a + b + c;
}
}
}
}
}
{ Guard name5{mine[1], *q};
{
for (word i6 = (t % 32 < 7u * 4 ? b : b) % 4, lanes7 = lanes;; --i6) {
lanes7 = __ballot_sync(lanes7, i6 > 0);
if (i6 == 0) break;
{
mine[1] = mine[1] * 31 + (Pair((word)(((unsigned long long)threadIdx.y * item.list[1]) >> 20), b) + Pair(4u, t)).high;
b ^= (in[a % kSlots] + (word)(unsigned short)threadIdx.y);
}
}
}
}
{ word i8 = n % 4; while (i8-- > 0) {
if (q != item.p) { for (word& each : item.list) each += c;
return; }
{ const word lanes9 = __ballot_sync(lanes, b % 8 < 4u);
if (lanes9 >> t % 32 & 1) {
__syncwarp(lanes9);
mine[1] += a + b + c;
*q ^= ((a - threadIdx.x) ^ (item.x ^ c));
}
}
}
}
q = (int)item.x < (int)b ? &c : own + t;
  mine[0] += a ^ b * 3 ^ c * 5 ^ item.sum() ^ own[t];
}
}
KERNEL(114)

