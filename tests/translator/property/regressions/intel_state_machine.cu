#include "common.cuh"
#ifndef KERNEL
#define KERNEL(seed)
#endif

namespace seed_3032 {
__shared__ word board[2][kSlots], own[kSlots];
__shared__ volatile word step[kSlots];
__global__ void kernel_3032(const word* in, word* out, word n) {
  word x = 0, phase = 0;
  const word t = threadIdx.x + blockDim.x * threadIdx.y;
  word a = in[t] + x, b = t * 77 + n, c = blockIdx.x, u = n;
  word* q = &b;
  Item item = {{1, 2, -3}, a, 4, &c, {5}};
  word* mine = out + (blockIdx.x * kSlots + t) * kResults;
  own[t] = board[0][t] = board[1][t] = t;
  __syncthreads();
  const word lanes = __ballot_sync(~0u, 1);
c ^= __shfl_up_sync(lanes, (word)(signed char)7u, 1u, 32);
mine[1] += a + b + c;
switch ((u * 7u + blockIdx.x) % 4) {
case 1: {
for (word i1 = 0; i1 < 3; ++i1) {
board[phase % 2][t] = (u % 4u);
a += __syncthreads_count((b % 2 && threadIdx.x % 3));
++phase;
mine[1] += b += board[~phase % 2][(threadIdx.y & ~1u) % (blockDim.x * blockDim.y)];
mine[1] = mine[1] * 31 + (-(-*q));
}
{ const word lanes2 = __ballot_sync(lanes, (word)(signed char)threadIdx.y % 2 == 0);
if (lanes2 >> t % 32 & 1) {
{ const word lanes3 = __ballot_sync(lanes2, (threadIdx.y * *q) % 4 != 1);
if (lanes3 >> t % 32 & 1) {
b += __shfl_sync(lanes3, b, 5u, 32);
mine[1] += a + b + c;
mine[1] = mine[1] * 31 + item.x;
}
else {
if ((t / 32 == 1 || item.x % 5 == 0)) mine[1] += (item.list[1] / (item.list[1] | 1u));
}
}
item.p = (word)(unsigned short)3u % 4 != 1 ? mine + 2 : q;
}
}
}
break;
default: {
b += __ballot_sync(lanes, t < 6u * 9);
mine[1] += a + b + c;
b += __shfl_down_sync(lanes, t, 1u, 32);
mine[1] += a + b + c;
}
break;
case 2: {
if (b % 8 < 6u) mine[1] += *item.p;
for (word i4 = (4u % 4u) % 4, lanes5 = lanes;; --i4) {
lanes5 = __ballot_sync(lanes5, i4 > 0);
if (i4 == 0) break;
{
{ const word lanes6 = __ballot_sync(lanes5, t % 32 < 3u * 4);
if (lanes6 >> t % 32 & 1) {
a += __shfl_down_sync(lanes6, (-b), 3u, 4);
mine[1] += a + b + c;
}
else {
board[phase % 2][t] = SHIFT_LEFT(SHIFT_RIGHT(threadIdx.y, 1u % 40), (q != item.p ? u : item.list[1]) % 40);
a += __shfl_down_sync((lanes5 & ~lanes6), 2u, 3u, 32);
mine[1] += a + b + c;
}
}
}
}
}
}
{ const word lanes7 = __ballot_sync(lanes, a % 8 < 5u);
if (lanes7 >> t % 32 & 1) {
q = &item.at((word)(signed char)(3u - *q));
board[phase % 2][t] = (word)TO_INT((float)(int)(Pair(item.list[1], b) + Pair(6u, u)).high * 2.0f);
}
else {
{ word i8 = u % 4; while (i8-- > 0) {
{ const word lanes9 = __ballot_sync((lanes & ~lanes7), (c % 2 && (Pair(*q, c) + Pair(2u, item.list[1])).high % 3));
if (lanes9 >> t % 32 & 1) {
if ((b % 2 && threadIdx.y % 3)) mine[1] += (u >> 5u);
if ((u >> 4u) % 4 != 1) return;
}
}
}
}
}
}
if ((u * 1u + blockIdx.x) % 2 == 0) {
board[phase % 2][t] = (a | threadIdx.x);
__syncthreads();
++phase;
mine[1] += a += board[~phase % 2][item.sum() % (blockDim.x * blockDim.y)];
}
else {
board[phase % 2][t] = (word)(((unsigned long long)*q * item.x) >> 20);
b ^= __syncthreads_or(c % 8 < 6u);
++phase;
mine[1] += c += board[~phase % 2][u % (blockDim.x * blockDim.y)];
if (u % 2 == 0) {
for (word i10 = (t % 6u) % 4, lanes11 = lanes;; --i10) {
lanes11 = __ballot_sync(lanes11, i10 > 0);
if (i10 == 0) break;
{
if (t % 4 != 1) mine[1] += (word)TO_INT((double)item.x / 4);
}
}
if (t / 32 % 2) {
*q ^= (Pair((word)(((unsigned long long)t * threadIdx.y) >> 20), c) + Pair(6u, (threadIdx.x - a))).high;
__syncwarp(lanes);
mine[1] += a + b + c;
}
}
else {
if (in[u % 8] > 5u) {
board[phase % 2][t] = (item.x * b);
__syncthreads();
++phase;
mine[1] += b += board[~phase % 2][in[a % kSlots] % (blockDim.x * blockDim.y)];
}
else {
board[phase % 2][t] = (threadIdx.y * threadIdx.y);
__syncthreads();
++phase;
mine[1] += c += board[~phase % 2][(threadIdx.y ^ a) % (blockDim.x * blockDim.y)];
if ((t / 32 == 1 || threadIdx.x % 5 == 0)) { board[phase % 2][t] = (word)(t % 32 < 3u * 4);
return; }
}
}
}
{ const word lanes12 = __ballot_sync(lanes, (int)threadIdx.x < (int)b);
if (lanes12 >> t % 32 & 1) {
for (word i13 = 0; i13 < blockIdx.x % 4; ++i13) {
a = __shfl_xor_sync(lanes12, (t | t), 2u * 3, 4);
mine[1] += a + b + c;
}
}
}
if (a % 8 == 0) return;
  mine[0] += a ^ b * 3 ^ c * 5 ^ item.sum() ^ own[t];
}
}
KERNEL(3032)

