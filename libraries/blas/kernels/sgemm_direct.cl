// The SGEMM family for CPUs, where local memory and barriers only cost. One work-item is a whole
// work-group, and keeps its tile in vector registers. TILE_M is a multiple of 16.

#define VECTORS (TILE_M / 16)

// Lines past the operand's edge repeat the last one; their sums are never stored.
INLINE float element(__global const float* corner, int layout, int ld, int tile, int lines, int x,
                     int p) {
  if (layout == PACKED) return corner[x + (long)p * tile];
  x = min(x, lines - 1);
  return layout == ALONG ? corner[x + (long)p * ld] : corner[p + (long)x * ld];
}

INLINE float16 sixteen_rows(__global const float* a, int ld, int rows, int x, int p) {
  if (A_LAYOUT == PACKED) return vload16(0, a + x + (long)p * TILE_M);
  if (A_LAYOUT == ALONG && rows >= TILE_M) return vload16(0, a + x + (long)p * ld);
  float gathered[16];
  for (int i = 0; i < 16; ++i) gathered[i] = element(a, A_LAYOUT, ld, TILE_M, rows, x + i, p);
  return vload16(0, gathered);
}

__attribute__((reqd_work_group_size(1, 1, 1))) __kernel void
sgemm(const Product p, __global const float* restrict a, __global const float* restrict b,
      __global float* c, __global float* parts, __global int* counters) {
  const Task task = task_of(get_group_id(0), p, c, parts);
  const Corner corner = task.corner;
  a = lines_at(a + p.a_offset + corner.batch * p.a_stride, A_LAYOUT, p.lda, p.k, TILE_M, corner.m,
               0);
  b = lines_at(b + p.b_offset + corner.batch * p.b_stride, B_LAYOUT, p.ldb, p.k, TILE_N, corner.n,
               0);
  float16 sums[TILE_N * VECTORS];
  UNROLLED for (int e = 0; e < TILE_N * VECTORS; ++e) sums[e] = 0;
  for (int step = task.k_begin; step < task.k_end; ++step) {
    float16 rows[VECTORS];
    UNROLLED for (int i = 0; i < VECTORS; ++i)
      rows[i] = sixteen_rows(a, p.lda, task.rows, 16 * i, step);
    UNROLLED for (int j = 0; j < TILE_N; ++j) {
      const float factor = element(b, B_LAYOUT, p.ldb, TILE_N, task.columns, j, step);
      UNROLLED for (int i = 0; i < VECTORS; ++i) sums[j * VECTORS + i] += rows[i] * factor;
    }
  }

  if (task.rows >= TILE_M && task.columns >= TILE_N) {
    UNROLLED for (int e = 0; e < TILE_N * VECTORS; ++e) {
      __global float* column = task.out + e / VECTORS * (long)task.ld;
      float16 sum = task.alpha * sums[e];
      if (task.beta != 0) sum += task.beta * vload16(e % VECTORS, column);
      vstore16(sum, e % VECTORS, column);
    }
    return;
  }
  // Indexing `sums` itself in a loop would keep it out of registers.
  float tile[TILE_N * TILE_M];
  UNROLLED for (int e = 0; e < TILE_N * VECTORS; ++e) vstore16(sums[e], e, tile);
  for (int j = 0; j < TILE_N; ++j)
    for (int i = 0; i < TILE_M; ++i) store_one(task, i, j, tile[j * TILE_M + i]);
}
