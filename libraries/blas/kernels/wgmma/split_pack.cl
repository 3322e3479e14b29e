// Makes the packed copy of floats for the split method. A line's block is 32 high halves and then
// 32 low ones.
//
// Each part of a line is scaled by the power of two that brings its largest element just under
// 2^15. An element x then becomes high = half(x) and low = half((x - high) * 2^11), which keep 23
// bits of it while |x| is at least 2^-13. The scale that undoes this is kept for split.cl. It is
// negative if a smaller element lost bits, and a negative NaN if the halves are of no use: the line
// has an infinity or a NaN, or is so large or small that undoing two scales could overflow on the
// way.

#define MOST_LINES 64 // Of a work-group.

// Elements from k = `p` on, with zeros from `k` on.
INLINE float8 load_eight(__global const float* line, long ld, bool is_across, bool is_wide, int p,
                         int k) {
  if (is_wide) {
    __global const float4* four = (__global const float4*)(line + p);
    return (float8)(p < k ? four[0] : (float4)0, p + 4 < k ? four[1] : (float4)0);
  }
  const long step = is_across ? 1 : ld;
  line += p * step;
#define AT(i) (p + i < k ? line[i * step] : 0)
  return (float8)(AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7));
}

#define FOLD_FOUR(fold, four) fold(fold((four).x, (four).y), fold((four).z, (four).w))

// Returns the high halves of the pair in x, and the low halves in y.
INLINE uint2 split_pair(float2 pair) {
  uint high, low;
  float first, second;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(high) : "f"(pair.y), "f"(pair.x));
  __asm__("{ .reg .f16 x, y; mov.b32 {x, y}, %2; cvt.f32.f16 %0, x; cvt.f32.f16 %1, y; }"
          : "=f"(first), "=f"(second)
          : "r"(high));
  const float2 rest = (pair - (float2)(first, second)) * 0x1p11f;
  __asm__("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(low) : "f"(rest.y), "f"(rest.x));
  return (uint2)(high, low);
}

// The exponent field of a line's largest magnitude. A line of zeros is taken as one of ones.
INLINE int exponent_of(uint largest) { return largest == 0 ? 127 : largest >> 23; }

// `least` is one under the bits of the smallest magnitude that is not zero.
INLINE uint inverse_scale(uint largest, uint least) {
  const int exponent = exponent_of(largest);
  if (abs(exponent - 127) > 60) return 0xffffffff;
  return (exponent - 14) << 23 | (exponent - (int)(least >> 23) > 27 ? 0x80000000 : 0);
}

// A work-item holds LOADS runs of eight elements, and what a group cannot hold it reads twice. Four
// work-items make a block, so that they store 64 bytes together.
INLINE void pack_lines(const Source source, bool is_across, bool is_wide, uint group, int whole_k,
                       int part_k, __global const float* from, __global Vector* scratch,
                       __local uint* bounds) {
  const uint item = get_local_id(0), width = source.group_lines, depth = ITEMS / width;
  const uint strips = (source.lines - 1) / width + 1, parts = (whole_k - 1) / part_k + 1;
  const uint part = group / strips % parts, member = group / strips / parts;
  const uint place = is_across ? item / depth : item % 8 + item / 32 * 8 % width;
  const uint octet = is_across ? item % depth : item / 8 % 4 + item / (4 * width) * 4;
  const int line = group % strips * width + place, first = part * part_k;
  const int k = line < source.lines ? min(part_k, whole_k - first) : 0;
  const int padded_k = (k + 31) & ~31, leap = 8 * depth;
  from += source.offset + member * source.stride +
          (is_across ? line * source.ld + first : line + first * source.ld);

  if (item < 2 * MOST_LINES) bounds[item] = item % 2 ? 0xffffffff : 0;
  uint4 largest = 0, least = 0xffffffff;
  float8 held[LOADS];
  int p = 8 * octet;
  _Pragma("unroll 1") for (;; p += LOADS * leap) {
    UNROLLED for (int i = 0; i < LOADS; ++i)
      held[i] = load_eight(from, source.ld, is_across, is_wide, p + i * leap, k);
    UNROLLED for (int i = 0; i < LOADS; ++i) {
      const uint8 sizes = as_uint8(held[i]) & 0x7fffffff;
      largest = max(largest, max(sizes.lo, sizes.hi));
      least = min(least, min(sizes.lo - 1, sizes.hi - 1));
    }
    if (padded_k - p <= LOADS * leap) break;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_max(bounds + 2 * place, FOLD_FOUR(max, largest));
  atomic_min(bounds + 2 * place + 1, FOLD_FOUR(min, least));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (k == 0) return;
  if (octet == 0)
    ((__global uint*)scratch)[scales_of(source, member, parts, part) + line] =
        inverse_scale(bounds[2 * place], bounds[2 * place + 1]);
  const float scale = as_float((14 + 2 * 127 - exponent_of(bounds[2 * place])) << 23);

  // Going backward, it begins with what it still holds, and then finds the most in the caches.
  scratch += 8L * (line & ~7);
  _Pragma("unroll 1") while (true) {
    UNROLLED for (int i = 0; i < LOADS; ++i) {
      if (p + i * leap >= padded_k) break;
      const float8 x = held[i] * scale;
      const uint8 halves =
          (uint8)(split_pair(x.s01), split_pair(x.s23), split_pair(x.s45), split_pair(x.s67));
      __global Vector* block = scratch + packed_block(source, member, (first + p + i * leap) / 32);
      block[swizzled(line % 8, octet % 4)] = halves.even;
      block[swizzled(line % 8, octet % 4 + 4)] = halves.odd;
    }
    p -= LOADS * leap;
    if (p < 0) break;
    UNROLLED for (int i = 0; i < LOADS; ++i)
      held[i] = load_eight(from, source.ld, is_across, is_wide, p + i * leap, k);
  }
}

// One launch serves both operands, and clears the counters with which the scratch begins.
__attribute__((reqd_work_group_size(ITEMS, 1, 1))) __kernel void
pack(const Source of_a, const Source of_b, int k, int part_k, int counters,
     __global const float* restrict a,
     __global const float* restrict b, __global Vector* restrict scratch) {
  __local uint bounds[2 * MOST_LINES];
  const bool is_b = get_group_id(0) >= of_a.groups;
  const Source source = is_b ? of_b : of_a;
  const uint group = get_group_id(0) - (is_b ? of_a.groups : 0);
  for (uint i = get_global_id(0); i < counters; i += get_global_size(0))
    ((__global uint*)scratch)[i] = 0;
  __global const float* from = is_b ? b : a;
  if (!source.is_across)
    pack_lines(source, false, false, group, k, part_k, from, scratch, bounds);
  else if ((source.offset | source.stride | source.ld | k) % 4 == 0)
    pack_lines(source, true, true, group, k, part_k, from, scratch, bounds);
  else
    pack_lines(source, true, false, group, k, part_k, from, scratch, bounds);
}
