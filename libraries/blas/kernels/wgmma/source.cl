// An operand as the wgmma kernels see it: `lines` lines of k elements, which are the rows of op(A)
// or the columns of op(B). They take k in blocks of 128 bytes.
//
// A packed copy holds each block of k for all the lines, and then the next block. A line's eight
// vectors are swizzled, so a run of bytes from the copy is a tile as wgmma reads it.

#define TILE_K (128 / ELEMENT_BYTES)

typedef struct {
  long offset, stride, ld;    // As it was given, in elements.
  long packed, packed_stride; // Its copy in the scratch, in vectors.
  long scales;                // The split method's, in the scratch, in floats.
  int lines, is_across;       // Across: k runs down the stored columns.
  int groups, group_lines;    // Of the kernel `pack`: the work-groups, and the lines that each has.
} Source;

INLINE int swizzled(int line, int vector) { return line * 8 + (vector ^ line % 8); }

// The start of one block of k, in the copy of a member of the batch.
INLINE long packed_block(const Source source, int member, int block) {
  return source.packed + member * source.packed_stride + (long)block * source.lines * 8;
}

// Each part of k has a scale for each line. Their rows are padded to pairs.
INLINE long scales_of(const Source source, int member, int parts, int part) {
  const long row = (source.stride == 0 ? 0 : (long)member * parts) + part;
  return source.scales + row * ((source.lines + 1) & ~1);
}
