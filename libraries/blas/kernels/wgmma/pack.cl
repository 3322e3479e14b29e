// Makes the packed copy of an operand that is not aligned, or that wgmma cannot transpose. A
// work-group takes 32 lines by PACK_BLOCKS blocks of k, through local memory.

#define PACK_BLOCKS 4

INLINE Element prepared(Element element) {
#if TYPE == TF32
  __asm__("cvt.rna.tf32.f32 %0, %1;" : "=r"(element) : "f"(as_float(element)));
#endif
  return element;
}

INLINE void gather_across(__global const Element* from, long ld, int lines, int k,
                          __local Vector* staged) {
  const uint item = get_local_id(0), p = item % TILE_K, first = item / TILE_K;
  from += first * ld + p;
  UNROLLED for (int i = 0; i < PER_VECTOR; ++i) {
    const int leap = i * (256 / TILE_K), line = first + leap;
    __local Element* vector = (__local Element*)(staged + swizzled(line, p / PER_VECTOR));
    vector[p % PER_VECTOR] = prepared(line < lines && (int)p < k ? from[leap * ld] : 0);
  }
}

INLINE void gather_along(__global const Element* from, long ld, int lines, int k,
                         __local Vector* staged) {
  const int line = (uint)get_local_id(0) % 32, vector = (uint)get_local_id(0) / 32;
  const int count = line < lines ? k - vector * PER_VECTOR : 0;
  from += line + vector * PER_VECTOR * ld;
  uint words[4] = {0};
  UNROLLED for (int i = 0; i < PER_VECTOR; ++i)
    words[i / PER_WORD] |= (uint)prepared(i < count ? from[i * ld] : 0)
                           << i % PER_WORD * 8 * ELEMENT_BYTES;
  staged[swizzled(line, vector)] = (Vector)(words[0], words[1], words[2], words[3]);
}

// Neighbouring groups read neighbouring memory.
INLINE void pack_piece(const Source source, bool is_across, uint group, int k,
                       __global const Element* from, __global Vector* scratch,
                       __local Vector* staged) {
  const uint strips = (source.lines - 1) / 32 + 1, runs = (k - 1) / (PACK_BLOCKS * TILE_K) + 1;
  const uint member = group / (strips * runs), piece = group % (strips * runs);
  const int line = (is_across ? piece / runs : piece % strips) * 32;
  const int block = (is_across ? piece % runs : piece / strips) * PACK_BLOCKS;
  const int lines = source.lines - line, item = get_local_id(0);
  from += source.offset + member * source.stride;
  UNROLLED for (int i = 0; i < PACK_BLOCKS; ++i) {
    const int p = (block + i) * TILE_K;
    if (is_across)
      gather_across(from + line * source.ld + p, source.ld, lines, k - p, staged + 256 * i);
    else
      gather_along(from + line + p * source.ld, source.ld, lines, k - p, staged + 256 * i);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  UNROLLED for (int i = 0; i < PACK_BLOCKS; ++i)
    if (item / 8 < lines && (block + i) * TILE_K < k)
      scratch[packed_block(source, member, block + i) + 8L * line + item] = staged[256 * i + item];
}

// One launch serves both operands. It has all the parameters of the split method's kernel.
__attribute__((reqd_work_group_size(256, 1, 1))) __kernel void
pack(const Source of_a, const Source of_b, int k, int part_k, int counters,
     __global const Element* restrict a,
     __global const Element* restrict b, __global Vector* restrict scratch) {
  __local Vector staged[PACK_BLOCKS * 256];
  const bool is_b = get_group_id(0) >= of_a.groups;
  const Source source = is_b ? of_b : of_a;
  const uint group = get_group_id(0) - (is_b ? of_a.groups : 0);
  if (source.is_across)
    pack_piece(source, true, group, k, is_b ? b : a, scratch, staged);
  else
    pack_piece(source, false, group, k, is_b ? b : a, scratch, staged);
}
