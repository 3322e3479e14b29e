// Which work-group computes what, and how its results are stored.
//
// C is cut into tiles of TILE_M x TILE_N, numbered through the whole batch. The first
// `whole_tiles` get a work-group each. Each later tile is shared by several groups, which take
// `part_k` of k each and leave their sums in `parts` for sum_parts to add. That fills the device
// when C is small and k deep, and shortens the last wave of a large product.

// Few and wide arguments, because each costs the host a call.
typedef struct {
  long a_offset, b_offset, c_offset, parts_offset; // In floats.
  long a_stride, b_stride, c_stride;               // From one product of a batch to the next.
  int m, n, k;
  int lda, ldb, ldc;
  int tiles_m, tiles_n;
  int whole_tiles, shared_tiles, part_k;
  float alpha, beta;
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
} Task;

INLINE Task whole_task(int tile, const Product p, __global float* c) {
  const Corner corner = corner_of(tile, p.tiles_m, p.tiles_n);
  c += p.c_offset + corner.batch * p.c_stride + corner.m + (long)corner.n * p.ldc;
  const Task task = {corner, 0, p.k, c, p.ldc, p.m - corner.m, p.n - corner.n, p.alpha, p.beta};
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
  }
  return task;
}

INLINE void store_one(const Task task, int row, int column, float sum) {
  if (row >= task.rows || column >= task.columns) return;
  __global float* out = task.out + row + (long)column * task.ld;
  *out = task.beta == 0 ? task.alpha * sum : fma(task.beta, *out, task.alpha * sum);
}

// Only where C, ldc and m all allow aligned vectors.
INLINE void store_four(const Task task, int row, int column, float4 sum) {
  if (row >= task.rows || column >= task.columns) return;
  __global float4* out = (__global float4*)(task.out + row + (long)column * task.ld);
  sum *= task.alpha;
  if (task.beta != 0) sum = fma((float4)task.beta, *out, sum);
  *out = sum;
}

// Tiles that touch a flagged band are left by the split method to an FP32 kernel.
INLINE bool is_flagged(Corner corner, const Product p, __global const float* scratch) {
  __global const uint* flags = (__global const uint*)scratch;
  return flags[corner.m / BAND] | flags[(p.m - 1) / BAND + 1 + corner.n / BAND];
}
