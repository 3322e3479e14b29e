// FP32-accurate products on tensor cores, after Ootomo and Yokota, from the halves that
// split_pack.cl made: a * b = high_a * high_b + (low_a * high_b + high_a * low_b) / 2^11.
#if TYPE == FLOAT

// Tensor cores round toward zero as they accumulate. So the products of high halves start from zero
// in each stage and are summed outside, while the small correction is still being multiplied.
INLINE void multiply_tile(float sums[SUMS], Ring* ring, int k) {
  float highs[SUMS] = {0}, corrections[SUMS] = {0};
  const uint own_box = as_first_lane(TILE_M * 128 + multiplier() * BOX_BYTES);
  Address used = 0;
  pin(corrections);
  _Pragma("unroll 1") for (int left = k; left > 0; left -= TILE_K) {
    const Address a = buffer_of(ring), b = a + own_box;
    await_phase(full_barrier(ring), ring->parity);
    pin(highs);
    begin_products();
    UNROLLED for (int step = 0; step < 2; ++step) start_product(highs, a, step, b, step, step > 0);
    commit_products();
    UNROLLED for (int step = 0; step < 4; ++step)
      start_product(corrections, a, step, b, step ^ 2, true);
    commit_products();
    AWAIT_PRODUCTS(1);
    pin(highs);
    if (left < k) release(used);
    UNROLLED for (int e = 0; e < SUMS; ++e) sums[e] += highs[e];
    used = free_barrier(ring);
    turn(ring);
  }
  AWAIT_PRODUCTS(0);
  pin(corrections);
  release(used);
  UNROLLED for (int e = 0; e < SUMS; ++e) sums[e] = fma(corrections[e], 0x1p-11f, sums[e]);
}

// An element that lost bits is off by up to 2^-36, and meets one of up to 2^15. That is within the
// rounding of any sum that is not minute, so such elements seldom cost a tile its speed.
INLINE bool is_doubtful(float sum, float row_scale, float column_scale, int k) {
  return isnan(row_scale + column_scale) ||
         (min(row_scale, column_scale) < 0 && fabs(sum) < 16.0f * k);
}

// Undoes the scales. Returns false, to the whole warpgroup, if any of its sums cannot be trusted.
// Scales past the last line are whatever follows in the scratch.
INLINE bool unscale(float sums[SUMS], const Product p, const Task task, const Source of_a,
                    const Source of_b, __global const float* scratch) {
  __global const float* of_rows =
      scratch + scales_of(of_a, task.corner.batch, p.parts, task.part) + task.corner.row;
  __global const float* of_columns =
      scratch + scales_of(of_b, task.corner.batch, p.parts, task.part) + task.corner.column;
  const float columns[2] = {of_columns[column_of(0)], of_columns[column_of(2)]};
  float rows[SUMS / 2];
  int signs = as_int(columns[0]) | as_int(columns[1]);
  UNROLLED for (int i = 0; i < SUMS / 4; ++i) {
    const float2 pair = *(__global const float2*)(of_rows + row_of(4 * i));
    rows[2 * i] = pair.x;
    rows[2 * i + 1] = pair.y;
    signs |= as_int(pair.x) | as_int(pair.y);
  }
#define ROW_SCALE(e) rows[e / 4 * 2 + e % 2]
  bool has_doubt = false;
  if (signs < 0) {
    UNROLLED for (int e = 0; e < SUMS; ++e)
      has_doubt |= (row_of(e) < p.m - task.corner.row) & (column_of(e) < p.n - task.corner.column) &
                   is_doubtful(sums[e], ROW_SCALE(e), columns[e / 2 % 2], task.k);
  }
  UNROLLED for (int e = 0; e < SUMS; ++e)
    sums[e] = sums[e] * fabs(ROW_SCALE(e)) * fabs(columns[e / 2 % 2]);
  return !any_of_items(1 + multiplier(), 128, has_doubt);
}

#define PLAIN_K 16
#define PLAIN_PITCH (TILE_M + 64 + 2)

// Brings 64 lines from `first` on to local memory, with k from row to row.
INLINE void stage_floats(__local float* to, const Source source, __global const float* matrix,
                         int first, int k_begin, int k_end) {
  UNROLLED for (int i = 0; i < 64 * PLAIN_K / 128; ++i) {
    const uint index = 128 * i + get_local_id(0) % 128;
    const int x = source.is_across ? index / PLAIN_K : index % 64;
    const int q = source.is_across ? index % PLAIN_K : index / 64;
    const long line = first + x, p = k_begin + q;
    const long at = source.is_across ? line * source.ld + p : line + p * source.ld;
    to[q * PLAIN_PITCH + x] = line < source.lines && p < k_end ? matrix[at] : 0;
  }
}

// The warpgroup's sums once more, in FP32 from the operands as they were given.
INLINE void multiply_plainly(float sums[SUMS], const Task task, const Source of_a,
                             const Source of_b, __global const float* a, __global const float* b,
                             __local float* staged) {
  const Place corner = task.corner;
  const int end = task.k_begin + task.k;
  a += of_a.offset + corner.batch * of_a.stride;
  b += of_b.offset + corner.batch * of_b.stride;
  UNROLLED for (int e = 0; e < SUMS; ++e) sums[e] = 0;
  _Pragma("unroll 1") for (int first = task.k_begin; first < end; first += PLAIN_K) {
    UNROLLED for (int x = 0; x < TILE_M; x += 64)
      stage_floats(staged + x, of_a, a, corner.row + x, first, end);
    stage_floats(staged + TILE_M, of_b, b, corner.column + 64 * multiplier(), first, end);
    sync_items(1 + multiplier(), 128);
    _Pragma("unroll 2") for (int q = 0; q < PLAIN_K; ++q) {
      __local const float* row = staged + q * PLAIN_PITCH;
      UNROLLED for (int e = 0; e < SUMS; ++e)
        sums[e] = fma(row[row_of(e)], row[TILE_M + (uint)column_of(e) % 64], sums[e]);
    }
    sync_items(1 + multiplier(), 128);
  }
}

// The halves leave no room in the scratch for the sums of each part of k, so the parts add theirs
// to D one after another. The scratch begins with a counter for each warp of each tile, which
// `pack` cleared. A block has one task, and waits only for blocks that were started before it.
INLINE void finish_in_turn(Product p, Memory memory, const Task task, const float sums[SUMS],
                           __local float* slabs) {
  const uint tile = (uint)get_group_id(0) % (p.tiles_m * p.tiles_n * p.batch);
  __global uint* counter = (__global uint*)memory.parts + 8 * tile + get_local_id(0) / 32;
  if (task.part > 0) {
    p.beta = as_uint(1.0f);
    p.has_bias = false;
    p.c = p.d;
    memory.c = memory.d;
    while (acquire_count(counter) != task.part) continue;
  }
  if (task.part < p.parts - 1) p.activation = 0;
  finish_tile(p, memory, task.corner, sums, slabs);
  if (get_local_id(0) % 32 == 0) release_count(counter, task.part + 1);
}

#endif
