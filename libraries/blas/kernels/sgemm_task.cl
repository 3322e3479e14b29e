// Which work-group computes what, and how its results are stored.
//
// C is cut into tiles of TILE_M x TILE_N, numbered through the whole batch. The first
// `whole_tiles` get a work-group each. Each later tile is shared by several groups, which take
// `part_k` of k each and leave their sums in `parts`, for sum_parts or the last of them to add.
// That fills the device when C is small and k deep, and shortens the last wave of a large product.

// Few and wide arguments, because each costs the host a call.
typedef struct {
  long a_offset, b_offset, c_offset, parts_offset; // In floats.
  long a_stride, b_stride, c_stride;               // From one product of a batch to the next.
  int m, n, k;
  int lda, ldb, ldc;
  int tiles_m, tiles_n;
  int whole_tiles, shared_tiles, part_k;
  float alpha, beta;
  int is_wide_c;   // C, ldc and m all allow aligned vectors.
  int is_counted;  // The last group to finish a shared tile adds its parts.
} Product;

typedef struct {
  int batch, m, n; // The tile's first element.
} Corner;

// Tiles are numbered in bands of eight columns, so that groups which run together share operands.
INLINE Corner corner_of(uint tile, uint tiles_m, uint tiles_n) {
  const uint batch = tile / (tiles_m * tiles_n), in_matrix = tile % (tiles_m * tiles_n);
  const uint band = in_matrix / (8 * tiles_m), in_band = in_matrix % (8 * tiles_m);
  const uint width = min(8u, tiles_n - 8 * band);
  const Corner corner = {batch, in_band / width * TILE_M, (8 * band + in_band % width) * TILE_N};
  return corner;
}

// A work-group's share of the product, and where its result goes.
typedef struct {
  Corner corner;
  int k_begin, k_end;
  __global float* out;
  int ld, rows, columns;
  float alpha, beta;
  bool is_wide;
} Task;

INLINE Task whole_task(int tile, const Product p, __global float* c) {
  const Corner corner = corner_of(tile, p.tiles_m, p.tiles_n);
  c += p.c_offset + corner.batch * p.c_stride + corner.m + (long)corner.n * p.ldc;
  const Task task = {corner,         0,       p.k,    c,          p.ldc, p.m - corner.m,
                     p.n - corner.n, p.alpha, p.beta, p.is_wide_c};
  return task;
}

INLINE Task task_of(int group, const Product p, __global float* c, __global float* parts) {
  const int part = group - p.whole_tiles;
  Task task = whole_task(part < 0 ? group : p.whole_tiles + part % p.shared_tiles, p, c);
  if (part >= 0) {
    task.k_begin = part / p.shared_tiles * p.part_k;
    task.k_end = task.k_begin + min(p.k - task.k_begin, p.part_k);
    task.out = parts + p.parts_offset + (long)part * (TILE_M * TILE_N);
    task.ld = TILE_M;
    task.alpha = 1;
    task.beta = 0;
    task.is_wide = true;
  }
  return task;
}

INLINE bool is_inside(const Task task, int row, int column) {
  return row < task.rows && column < task.columns;
}

INLINE __global float* output_at(const Task task, int row, int column) {
  return task.out + row + (long)column * task.ld;
}

// A compiler cannot move a load of C ahead of a store to it, and each would wait for the last. So
// a kernel reads several old values first, and hands them to the stores.
INLINE float old_one(const Task task, int row, int column) {
  return task.beta != 0 && is_inside(task, row, column) ? *output_at(task, row, column) : 0;
}

INLINE void replace_one(const Task task, int row, int column, float old, float sum) {
  if (is_inside(task, row, column))
    *output_at(task, row, column) = fma(task.beta, old, task.alpha * sum);
}

INLINE void store_one(const Task task, int row, int column, float sum) {
  replace_one(task, row, column, old_one(task, row, column), sum);
}

// These two are only for a task that is wide.
INLINE float4 old_four(const Task task, int row, int column) {
  const bool is_read = task.beta != 0 && is_inside(task, row, column);
  return is_read ? *(__global const float4*)output_at(task, row, column) : (float4)0;
}

INLINE void replace_four(const Task task, int row, int column, float4 old, float4 sum) {
  if (is_inside(task, row, column))
    *(__global float4*)output_at(task, row, column) = fma((float4)task.beta, old, task.alpha * sum);
}

// Tiles that touch a flagged band are left by the split method to an FP32 kernel.
INLINE bool is_flagged(Corner corner, const Product p, __global const float* scratch) {
  __global const uint* flags = (__global const uint*)scratch;
  return flags[corner.m / BAND] | flags[(p.m - 1) / BAND + 1 + corner.n / BAND];
}
