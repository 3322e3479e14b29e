// Solves op(A) x = b in place for a triangular A, with one work-group. REAL is float or double.
#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// How A is stored.
#define FULL 0
#define BANDED 1
#define PACKED 2

typedef struct {
  long offset;
  int storage, n, k, ld; // k counts the diagonals beside the main one.
  int upper, transposed, unit;
} Triangle;

REAL element(__global const REAL* a, const Triangle t, long row, long column) {
  const long i = t.transposed ? column : row, j = t.transposed ? row : column;
  a += t.offset;
  if (t.storage == FULL) return a[i + j * t.ld];
  if (t.storage == BANDED) return a[(t.upper ? t.k : 0) + i - j + j * t.ld];
  return a[i + (t.upper ? j * (j + 1) : j * (2L * t.n - j - 1)) / 2];
}

// Each unknown is taken out of the equations that are left, which the items share.
__kernel void substitute(__global const REAL* a, const Triangle t, __global REAL* x, long offset,
                         long step) {
  x += offset;
  const int direction = t.upper != t.transposed ? -1 : 1;
  for (int done = 0; done < t.n; ++done) {
    const int j = direction > 0 ? done : t.n - 1 - done;
    const REAL known = t.unit ? x[j * step] : x[j * step] / element(a, t, j, j);
    barrier(CLK_GLOBAL_MEM_FENCE);
    const int reach = min(t.k, t.n - 1 - done);
    for (int away = get_local_id(0); away <= reach; away += get_local_size(0)) {
      const int i = j + direction * away;
      x[i * step] = away == 0 ? known : x[i * step] - known * element(a, t, i, j);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
