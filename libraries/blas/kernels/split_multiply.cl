// FP32-accurate products on tensor cores, after Ootomo and Yokota, from the operands that
// split_pack.cl prepared: a * b = high_a * high_b + (low_a * high_b + high_a * low_b) / 2^11.
//
// Tensor cores round toward zero as they accumulate. So the products of high halves start from
// zero at each step and are summed outside, in FP32; only the small correction stays inside.
// Eight warps share a tile of 128 x 128, and each computes 64 x 32 of it.

#define BLOCK_VECTORS 512 // One operand's 128 lines by 16 values of k.
#define STAGE_VECTORS (2 * STAGE_BLOCKS * BLOCK_VECTORS)

// sum + a * b, for 16 rows, 8 columns and 16 values of k.
INLINE float4 mma(uint4 a, uint2 b, float4 sum) {
  float x = sum.x, y = sum.y, z = sum.z, w = sum.w;
  __asm__("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
          " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
          : "+f"(x), "+f"(y), "+f"(z), "+f"(w)
          : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
  return (float4)(x, y, z, w);
}

INLINE void start_stage(__local uint4* stage, __global const uint4* a, __global const uint4* b,
                        int index, bool wanted) {
  const uint to = local_address(stage + get_local_id(0));
  const long first = (long)index * STAGE_BLOCKS * BLOCK_VECTORS + get_local_id(0);
  UNROLLED for (int i = 0; i < STAGE_BLOCKS * BLOCK_VECTORS; i += 256) {
    start_copy(to + 16 * i, a + first + i, 4, wanted, true);
    start_copy(to + 16 * (STAGE_VECTORS / 2 + i), b + first + i, 4, wanted, true);
  }
  commit_copies();
}

// `a` and `b` point at this lane's first vector in one block.
INLINE void multiply_block(float4 sums[4][4], float4 corrections[4][4], __local const uint4* a,
                           __local const uint4* b) {
  const uint4 high[2] = {b[0], b[64]}, low[2] = {b[32], b[96]};
  UNROLLED for (int i = 0; i < 4; ++i) {
    const uint4 a_high = a[64 * i], a_low = a[64 * i + 32];
    UNROLLED for (int j = 0; j < 4; ++j) {
      const uint2 b_high = j % 2 ? high[j / 2].hi : high[j / 2].lo;
      const uint2 b_low = j % 2 ? low[j / 2].hi : low[j / 2].lo;
      sums[i][j] += mma(a_high, b_high, 0);
      corrections[i][j] = mma(a_high, b_low, mma(a_low, b_high, corrections[i][j]));
    }
  }
}

// Undoes the scales of the element's row and column.
INLINE void store_scaled(const Task task, __global const uint* row_maxima,
                         __global const uint* column_maxima, int row, int column, float sum) {
  if (row >= task.rows || column >= task.columns) return;
  const int exponent = scale_exponent(row_maxima[row]) + scale_exponent(column_maxima[column]);
  store_one(task, row, column, ldexp(sum, -exponent));
}

__attribute__((reqd_work_group_size(256, 1, 1))) __kernel void
split_multiply(const Product p, __global const float* restrict scratch, __global float* c,
               int first_row, int first_column) {
  __local uint4 buffers[STAGES * STAGE_VECTORS];
  const Task task = whole_task(get_group_id(0), p, c);
  if (is_flagged(task.corner, p, scratch)) return;
  const int stages = (p.k - 1) / (16 * STAGE_BLOCKS) + 1;
  const long line_size = (long)stages * 16 * STAGE_BLOCKS;
  __global const uint4* a =
      (__global const uint4*)(scratch + p.a_offset + task.corner.m * line_size);
  __global const uint4* b =
      (__global const uint4*)(scratch + p.b_offset + task.corner.n * line_size);
  const uint lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
  const uint warp_m = warp % 2, warp_n = warp / 2;

  float4 sums[4][4] = {{0}}, corrections[4][4] = {{0}};
  UNROLLED for (int s = 0; s < STAGES - 1; ++s)
    start_stage(buffers + s * STAGE_VECTORS, a, b, s, s < stages);
  int current = 0, spare = (STAGES - 1) * STAGE_VECTORS;
  _Pragma("unroll 1") for (int next = STAGES - 1; next < stages + STAGES - 1; ++next) {
    WAIT_FOR_COPIES(STAGES - 2);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int block = 0; block < STAGE_BLOCKS; ++block) {
      __local const uint4* mine = buffers + current + block * BLOCK_VECTORS + lane;
      multiply_block(sums, corrections, mine + 256 * warp_m,
                     mine + STAGE_VECTORS / 2 + 128 * warp_n);
      if (block == 0) start_stage(buffers + spare, a, b, next, next < stages);
    }
    spare = current;
    current = current == (STAGES - 1) * STAGE_VECTORS ? 0 : current + STAGE_VECTORS;
  }
  WAIT_FOR_COPIES(0);

  __global const uint* rows = (__global const uint*)scratch + first_row + task.corner.m;
  __global const uint* columns = (__global const uint*)scratch + first_column + task.corner.n;
  UNROLLED for (int e = 0; e < 16; ++e) {
    const float4 sum = sums[e / 4][e % 4] + corrections[e / 4][e % 4] * (1 / LOW_SCALE);
    const int row = 64 * warp_m + e / 4 * 16 + lane / 4;
    const int column = 32 * warp_n + e % 4 * 8 + lane % 4 * 2;
    store_scaled(task, rows, columns, row, column, sum.x);
    store_scaled(task, rows, columns, row, column + 1, sum.y);
    store_scaled(task, rows, columns, row + 8, column, sum.z);
    store_scaled(task, rows, columns, row + 8, column + 1, sum.w);
  }
}
