// Prepares an operand, which lies in LAYOUT, for the split method.
//
// Each line is scaled by a power of two that brings its largest element just under 2^15. An element
// x then becomes two halves, high = half(x) and low = half((x - high) * 2^11). That keeps 22 bits
// or more while |x| is at least 2^-14. Anything smaller, an infinity or a NaN flags its band.

#define SPLIT_TILE 128
#define MAXIMA_RUN 64 // Elements that one work-item of find_maxima reads.

INLINE float element(__global const float* from, const Lines in, uint x, uint p) {
  if (x >= in.extent || p >= in.k) return 0;
  return from[in.offset + (LAYOUT == ALONG ? x + (long)p * in.ld : p + (long)x * in.ld)];
}

// Work-items come in runs of 32 that read side by side: 32 lines, or 32 values of k in one line.
__kernel void find_maxima(const Lines in, __global const float* restrict from,
                          __global uint* scratch) {
  const uint lane = get_global_id(0) % 32, run = get_global_id(0) / 32;
  const uint runs_x = LAYOUT == ALONG ? (in.extent - 1) / 32 + 1 : in.extent;
  const uint x = LAYOUT == ALONG ? run % runs_x * 32 + lane : run % runs_x;
  const uint step = LAYOUT == ALONG ? 1 : 32;
  const uint first = run / runs_x * step * MAXIMA_RUN + (LAYOUT == ALONG ? 0 : lane);
  uint largest = 0;
  _Pragma("unroll 16") for (uint i = 0; i < MAXIMA_RUN; ++i)
    largest = max(largest, as_uint(element(from, in, x, first + i * step)) & 0x7fffffff);
  if (largest != 0) atomic_max(scratch + in.first_line + x, largest);
}

INLINE uint to_halves(float2 pair) {
  uint halves;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(halves) : "f"(pair.y), "f"(pair.x));
  return halves;
}

// Returns the high halves of the pair in x, and the low halves in y.
INLINE uint2 split_pair(float2 pair) {
  const uint high = to_halves(pair);
  float first, second;
  __asm__("{ .reg .f16 x, y; mov.b32 {x, y}, %2; cvt.f32.f16 %0, x; cvt.f32.f16 %1, y; }"
          : "=f"(first), "=f"(second)
          : "r"(high));
  return (uint2)(high, to_halves((pair - (float2)(first, second)) * LOW_SCALE));
}

// Four elements of line x from k = p on, as (high, high, low, low) pairs.
INLINE uint4 split_four(__global const float* from, const Lines in, __global uint* scratch, uint x,
                        uint p) {
  if (x >= in.extent) return 0;
  const float4 given = (float4)(element(from, in, x, p), element(from, in, x, p + 1),
                                element(from, in, x, p + 2), element(from, in, x, p + 3));
  const float4 scaled = ldexp(given, scale_exponent(scratch[in.first_line + x]));
  if (!all(given == 0 || (fabs(scaled) >= 0x1p-14f && isfinite(scaled))))
    scratch[in.first_band + x / BAND] = 1;
  return (uint4)(split_pair(scaled.lo), split_pair(scaled.hi)).xzyw;
}

// A work-group writes one block of SPLIT_TILE lines by 16 values of k, in the order in which lanes
// hold mma.sync's operands: for each 16 lines, 32 vectors of high halves and then 32 of low ones.
// The order of k within a block is free, as long as both operands agree.
__kernel void split_operand(const Lines in, __global const float* restrict from,
                            __global uint* scratch, int is_b) {
  const uint blocks_k = ((in.k - 1) / (16 * STAGE_BLOCKS) + 1) * STAGE_BLOCKS;
  const uint block = get_group_id(0), lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
  const uint x = block / blocks_k * SPLIT_TILE + 16 * warp + lane / 4;
  const uint p = block % blocks_k * 16 + lane % 4 * 4;
  const uint4 upper = split_four(from, in, scratch, x, p);
  const uint4 lower = split_four(from, in, scratch, x + 8, p);
  const uint4 high = (uint4)(upper.lo, lower.lo), low = (uint4)(upper.hi, lower.hi);
  __global uint4* to = (__global uint4*)(scratch + in.packed_offset);
  to += (long)block * 512 + warp * 64 + lane;
  to[0] = is_b ? high : high.xzyw;
  to[32] = is_b ? low : low.xzyw;
}
