// What CLBlast lacks among the operations that treat each element alone. REAL is float or double.
#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// A batch of matrices. Steps count elements and may be zero or negative, which makes vectors of
// any increment, transposes and repeated rows all the same thing.
typedef struct {
  long offset, row_step, column_step, batch_step;
} View;

#define LOWER 0
#define UPPER 1

// A work-group covers `height` rows of as many columns as it has items for.
typedef struct {
  int rows, columns, height;
  int part; // LOWER or UPPER for that triangle alone.
} Domain;

typedef struct {
  long row, column, batch;
  bool wanted;
} Place;

Place place_in(const Domain domain) {
  const uint width = get_local_size(0) / domain.height, item = get_local_id(0);
  const uint groups_down = (domain.rows - 1) / domain.height + 1;
  const uint groups_across = (domain.columns - 1) / width + 1, group = get_group_id(0);
  Place place = {(long)(group % groups_down) * domain.height + item % domain.height,
                 (long)(group / groups_down % groups_across) * width + item / domain.height,
                 group / groups_down / groups_across};
  place.wanted = place.row < domain.rows && place.column < domain.columns &&
                 !(domain.part == LOWER && place.row < place.column) &&
                 !(domain.part == UPPER && place.row > place.column);
  return place;
}

long at(const View view, const Place place) {
  return view.offset + place.row * view.row_step + place.column * view.column_step +
         place.batch * view.batch_step;
}

// c = alpha * a + beta * b. A term whose factor is zero is not read, and a plain copy keeps bits.
__kernel void combine(const Domain domain, REAL alpha, __global const REAL* a, const View in_a,
                      REAL beta, __global const REAL* b, const View in_b, __global REAL* c,
                      const View in_c) {
  const Place place = place_in(domain);
  if (!place.wanted) return;
  REAL value = alpha == 0 ? 0 : a[at(in_a, place)];
  if (alpha != 1) value *= alpha;
  if (beta != 0) value += beta * b[at(in_b, place)];
  c[at(in_c, place)] = value;
}

__kernel void multiply(const Domain domain, __global const REAL* a, const View in_a,
                       __global const REAL* b, const View in_b, __global REAL* c, const View in_c) {
  const Place place = place_in(domain);
  if (place.wanted) c[at(in_c, place)] = a[at(in_a, place)] * b[at(in_b, place)];
}

// Applies a 2 x 2 matrix to each pair (x, y).
__kernel void transform(const Domain domain, __global REAL* x, const View in_x, __global REAL* y,
                        const View in_y, REAL h11, REAL h21, REAL h12, REAL h22) {
  const Place place = place_in(domain);
  if (!place.wanted) return;
  const REAL first = x[at(in_x, place)], second = y[at(in_y, place)];
  x[at(in_x, place)] = h11 * first + h12 * second;
  y[at(in_y, place)] = h21 * first + h22 * second;
}
