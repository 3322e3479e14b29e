// Copies an operand that lies in LAYOUT into PACKED panels of TILE lines. A work-group moves a
// square of 64 lines by 64 values of k, so that both its reads and its writes are contiguous.

#define SIDE 64
#define PACK_ITEMS 256

__attribute__((reqd_work_group_size(PACK_ITEMS, 1, 1))) __kernel void
pack(const Lines in, __global const float* restrict from, __global float* restrict to) {
  const uint padded = ((in.extent - 1) / TILE + 1) * (uint)TILE;
  const uint squares_x = (padded - 1) / SIDE + 1, squares_k = (in.k - 1) / SIDE + 1;
  const uint group = get_group_id(0), batch = group / (squares_x * squares_k);
  const uint x0 = group % squares_x * SIDE, p0 = group / squares_x % squares_k * SIDE;
  const uint lane = get_local_id(0) % SIDE, row = get_local_id(0) / SIDE;
  from += in.offset + batch * in.stride;
  to += in.packed_offset + (long)batch * padded * in.k;

#if LAYOUT == ACROSS
  __local float square[SIDE][SIDE + 1];
  UNROLLED for (uint i = 0; i < SIDE; i += PACK_ITEMS / SIDE) {
    const uint x = x0 + row + i, p = p0 + lane;
    square[row + i][lane] = x < in.extent && p < in.k ? from[p + (long)x * in.ld] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  const uint x = x0 + lane;
  to += (long)(x / TILE * TILE) * in.k + x % TILE;
  UNROLLED for (uint i = 0; i < SIDE; i += PACK_ITEMS / SIDE) {
    const uint p = p0 + row + i;
    if (x >= padded || p >= in.k) continue;
#if LAYOUT == ACROSS
    to[(long)p * TILE] = square[lane][row + i];
#else
    to[(long)p * TILE] = x < in.extent ? from[x + (long)p * in.ld] : 0;
#endif
  }
}
