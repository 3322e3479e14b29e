// How a warp's sums reach D. They pass through local memory in slabs of 64 rows by 16 columns, so
// that the stores are contiguous.

#define SLAB_SUMS 1024
#define TURNS 8 // A warp finishes two columns in each.

// In the tile, the place of this work-item's sum `e`.
INLINE int row_of(int e) { return e / 4 * 8 + (uint)get_local_id(0) % 4 * 2 + e % 2; }
INLINE int column_of(int e) {
  const uint item = get_local_id(0);
  return item / 32 * 16 + item % 32 / 4 + e / 2 % 2 * 8;
}

// Four columns that are written together, or two that are read together, use different banks.
INLINE int in_slab(uint row, uint column) {
  return column * 64 + (row ^ (column % 2 * 16 + column / 2 % 2 * 8));
}

INLINE void lay_out(const Sum sums[32], __local Sum* slab) {
  UNROLLED for (int e = 0; e < 32; e += 2)
    *(__local uint2*)(slab + in_slab(row_of(e), (uint)column_of(e) % 16)) =
        (uint2)(as_uint(sums[e]), as_uint(sums[e + 1]));
}

INLINE Sum4 four_of(__local const Sum* slab, int row, int column) {
#define AT(i) slab[in_slab(row + i * ROW_GAP, column)]
  return ROW_GAP == 1 ? *(__local const Sum4*)&AT(0) : (Sum4)(AT(0), AT(1), AT(2), AT(3));
}

// Where the slab is whole, all the loads from C are under way at once.
INLINE void finish_slab(const Product p, Memory memory, Place corner, __local const Sum* slab) {
  const uint lane = get_local_id(0) % 32;
  const int row = lane % 16 * (ROW_GAP == 1 ? 4 : 1), first = lane / 16;
#define PLACE(turn) ((Place){corner.batch, corner.row + row, corner.column + first + 2 * (turn)})
  if (p.m - corner.row >= 64 && p.n - corner.column >= 16) {
    Real4 addends[TURNS] = {0};
    Sum4 sums[TURNS];
    if (reads_c(p, memory))
      UNROLLED for (int t = 0; t < TURNS; ++t) addends[t] = load_c(p, memory, PLACE(t), 4);
    UNROLLED for (int t = 0; t < TURNS; ++t) sums[t] = four_of(slab, row, first + 2 * t);
    UNROLLED for (int t = 0; t < TURNS; ++t)
      finish_with(p, memory, PLACE(t), 4, sums[t], addends[t]);
    return;
  }
  const int count = min(4, (p.m - corner.row - row + ROW_GAP - 1) / ROW_GAP);
  Real4 addends[TURNS] = {0};
  if (reads_c(p, memory))
    UNROLLED for (int t = 0; t < TURNS; ++t)
      if (count > 0 && PLACE(t).column < p.n) addends[t] = load_c(p, memory, PLACE(t), count);
  _Pragma("unroll 1") for (int t = 0; t < TURNS && count > 0 && PLACE(t).column < p.n; ++t) {
    finish_with(p, memory, PLACE(t), count, four_of(slab, row, first + 2 * t), addends[0]);
    UNROLLED for (int next = 1; next < TURNS; ++next) addends[next - 1] = addends[next];
  }
}

// `slabs` has room for one of each warp's. Rolling this loop up would put the sums in memory.
INLINE void finish_tile(const Product p, Memory memory, Place corner, const Sum sums[SUMS],
                        __local Sum* slabs) {
  const uint warp = get_local_id(0) / 32;
  corner.column += 16 * warp;
  slabs += warp * SLAB_SUMS;
  UNROLLED for (int e = 0; e < SUMS; e += 32, corner.row += 64) {
    lay_out(sums + e, slabs);
    sync_warp();
    finish_slab(p, memory, corner, slabs);
    sync_warp();
  }
}
