// Matrices as the kernels of this folder see them. api/view.h explains the fields.

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")

#define SYMMETRIC 1
#define HERMITIAN 2

typedef struct {
  long offset, row_step, column_step, batch_step;
  long below, above;
  int row_bend, column_bend;
  int mirror, has_unit_diagonal, is_conjugated, type;
} View;

#define READ(name) __global const uchar *name, const View in_##name
#define WRITTEN(name) __global uchar *name, const View in_##name

typedef struct {
  long row, column, batch;
} Place;

// For a matrix that is not packed.
INLINE long at(const View view, const Place place) {
  return view.offset + place.row * view.row_step + place.column * view.column_step +
         place.batch * view.batch_step;
}

INLINE long bent_at(const View view, const Place place) {
  long index = at(view, place);
  if (view.row_bend) index += view.row_bend * (place.row * (place.row + 1) >> 1);
  if (view.column_bend) index += view.column_bend * (place.column * (place.column + 1) >> 1);
  return index;
}

INLINE bool stores(const View view, const Place place) {
  return place.row - place.column <= view.below && place.column - place.row <= view.above;
}

// The elements of a launch. Its lines are the columns of all the batch. A work-group's items stand
// in columns of `height`, each on a line of its own, and each item has EACH rows, `height` apart.
typedef struct {
  long rows, columns, lines, height;
} Domain;
#define EACH 4

INLINE Place on_line(const Domain domain, long row, long line) {
  const long batch = domain.lines == domain.columns ? 0 : line / domain.columns;
  const Place place = {row, line - batch * domain.columns, batch};
  return place;
}

// Past the last line, the row is past the last too.
INLINE Place first_place(const Domain domain) {
  const uint height = domain.height, item = get_local_id(0), group = get_group_id(0);
  const uint shift = 31 - clz(height), groups_down = ((domain.rows - 1) / EACH >> shift) + 1;
  const long line = (long)(group / groups_down) * (get_local_size(0) >> shift) + (item >> shift);
  const long row = (long)(group % groups_down) * (EACH * height) + (item & (height - 1));
  return on_line(domain, line < domain.lines ? row : domain.rows, line);
}

INLINE Place lower(Place place, long rows) {
  place.row += rows;
  return place;
}

// Runs the statement with each `place` of the work-item, which is its `turn`th.
// OpenCL C has no variadic macros, so any comma in it must be within parentheses.
#define FOR_EACH_PLACE(domain, statement)                                                          \
  UNROLLED for (int turn = 0; turn < EACH; ++turn) {                                               \
    const Place place = lower(first_place(domain), turn * domain.height);                          \
    if (place.row < domain.rows) {                                                                 \
      statement;                                                                                   \
    }                                                                                              \
  }
