// How the SGEMM kernels see an operand: as `extent` lines of k elements, which are the rows of
// op(A) or the columns of op(B).

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")

// Layouts: where element p of line x lies.
#define ALONG 0  // x + p * ld
#define ACROSS 1 // p + x * ld
#define PACKED 2 // In zero-padded panels of one tile's lines, each ALONG with the tile as its ld.

// An operand to be packed, and where in the scratch its copy goes. Offsets count floats.
typedef struct {
  long offset, stride, packed_offset;
  int extent, k, ld;
  int first_line, first_band; // The split method's: its place among the maxima and the flags.
} Lines;

// The first element of the lines from `first` on, at k = `p`.
INLINE __global const float* lines_at(__global const float* matrix, int layout, int ld, int k,
                                      int tile, int first, int p) {
  if (layout == PACKED) return matrix + (long)first * k + (long)p * tile;
  return layout == ALONG ? matrix + first + (long)p * ld : matrix + p + (long)first * ld;
}

// The split method flags each band of BAND lines that half precision cannot hold. Its scratch
// begins with a flag for each of A's bands and then B's; each line's largest magnitude follows.
#define BAND 256
#define LOW_SCALE 0x1p11f

// The exponent of a line's scale, from the bits of its largest magnitude.
INLINE int scale_exponent(uint largest) { return 14 + 127 - (int)(largest >> 23); }
