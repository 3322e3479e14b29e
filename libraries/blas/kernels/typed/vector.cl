// A product whose B is one column, which is bound by the time to read A. The work-items stand in
// SLICES rows of LANES, side by side in memory, and each has UNROLL loads under way. Those that
// share a row of the result add their sums in local memory, in a fixed order. With COUNTS, so does
// the last of the work-groups that share those rows.

#define GROUP_SIZE (LANES * SLICES)
#define WIDTH (A_WIDE ? PER_VECTOR : 1)
#define ROWS (A_ACROSS ? SLICES : LANES * WIDTH) // Of the result, for a work-group.
#define WAYS (A_ACROSS ? LANES : SLICES)         // The work-items that share each of them.

typedef struct {
  Sum at[WIDTH];
} Values;

// WIDTH elements that lie `step` apart.
INLINE Values load_values(__global const Element* from, long step, bool is_wide) {
  Values values;
  const Vector vector = is_wide ? *(__global const Vector*)from : (Vector)0;
  UNROLLED for (int i = 0; i < WIDTH; ++i)
    values.at[i] = is_wide ? value_of(word_of(vector, i / PER_WORD), i % PER_WORD)
                           : value_of(from[i * step], 0);
  return values;
}

// Adds the terms at k = `at`, and across k the WIDTH - 1 after it.
INLINE void add_terms(Values* sums, __global const Element* a, long lda, __global const Element* x,
                      long step, long at) {
  const Values from_a = load_values(a + at * (A_ACROSS ? 1 : lda), 1, A_WIDE);
#if A_ACROSS
  const Values from_x = load_values(x + at * step, step, A_WIDE && B_WIDE);
  UNROLLED for (int i = 0; i < WIDTH; ++i)
    sums->at[i] = PLUS(sums->at[i], from_a.at[i] * from_x.at[i], );
#else
  const Sum factor = value_of(x[at * step], 0);
  UNROLLED for (int i = 0; i < WIDTH; ++i) sums->at[i] = PLUS(sums->at[i], from_a.at[i] * factor, );
#endif
}

// Leaves each row's sum in the first of its WAYS.
INLINE void join_ways(__local Sum* shared) {
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int left = WAYS / 2 * ROWS; left >= ROWS; left /= 2) {
    for (int i = get_local_id(0); i < left; i += GROUP_SIZE)
      shared[i] = PLUS(shared[i], shared[i + left], );
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// `is_whole` says that the sums are over all the parts.
INLINE void deliver_rows(const Product p, Memory memory, Task task, __local const Sum* shared,
                         bool is_whole) {
  const int most = min(ROWS, 4);
  for (int first = 4 * get_local_id(0); first < ROWS; first += 4 * GROUP_SIZE) {
    const Place place = {task.corner.batch, task.corner.row + first, 0};
#define LOAD_SHARED(index) shared[index]
    const Sum4 sums = (Sum4)FOUR_ROWS(LOAD_SHARED, first, 1, most);
    if (!is_whole)
      deliver(p, memory, task.part, place, most, sums);
    else if (place.row < p.m)
      finish_four(p, memory, place, min(most, p.m - place.row), sums);
  }
}

// Each way takes every WAYSth part of its row. Rows past the last repeat it.
INLINE void gather_parts(const Product p, Memory memory, Task task, __local Sum* shared) {
  Sum sums[WAYS * ROWS / GROUP_SIZE] = {0};
  for (int first = 0; first < p.parts; first += WAYS) {
    UNROLLED for (int i = 0; i < WAYS * ROWS / GROUP_SIZE; ++i) {
      const uint at = i * GROUP_SIZE + get_local_id(0);
      const int part = first + at / ROWS, row = min((int)(at % ROWS), p.m - 1 - task.corner.row);
      const Place place = {task.corner.batch, task.corner.row + row, 0};
      const Sum term = *part_at(p, memory, min(part, p.parts - 1), place);
      sums[i] = PLUS(sums[i], (part < p.parts ? term : 0), );
    }
  }
  UNROLLED for (int i = 0; i < WAYS * ROWS / GROUP_SIZE; ++i)
    shared[i * GROUP_SIZE + get_local_id(0)] = sums[i];
}

__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) __kernel void
multiply(const Product p, __global const Element* restrict a, __global const Element* restrict b,
         __global int* counters, MEMORY_PARAMETERS) {
  __local Sum shared[WAYS * ROWS];
  const Task task = task_of(p, ROWS, 1);
  const int item = get_local_id(0), lane = item % LANES, slice = item / LANES;
  const int row = A_ACROSS ? slice : lane * WIDTH, way = A_ACROSS ? lane : slice;
  a += p.a_offset + task.corner.batch * p.a_stride +
       ((long)task.corner.row + row) * (A_ACROSS ? p.lda : 1);
  b += p.b_offset + task.corner.batch * p.b_stride;
  const long step = B_ACROSS ? 1 : p.ldb, run = A_ACROSS ? WIDTH : 1, leap = WAYS * run;
  const long end = row < p.m - task.corner.row ? (long)task.k_begin + task.k : 0;

  Values sums = {{0}};
  long at = task.k_begin + way * run;
  for (; at + (UNROLL - 1) * leap < end; at += UNROLL * leap)
    UNROLLED for (int i = 0; i < UNROLL; ++i) add_terms(&sums, a, p.lda, b, step, at + i * leap);
  // The loads that are left must be under way together too, so those past the end repeat the first.
  if (at < end) {
    UNROLLED for (int i = 0; i < UNROLL - 1; ++i) {
      const bool exists = at + i * leap < end;
      Values more = sums;
      add_terms(&more, a, p.lda, b, step, exists ? at + i * leap : at);
      UNROLLED for (int j = 0; j < WIDTH; ++j) sums.at[j] = exists ? more.at[j] : sums.at[j];
    }
  }

  UNROLLED for (int i = 1; i < (A_ACROSS ? WIDTH : 0); ++i)
    sums.at[0] = PLUS(sums.at[0], sums.at[i], );
  UNROLLED for (int i = 0; i < (A_ACROSS ? 1 : WIDTH); ++i)
    shared[way * ROWS + row + i] = sums.at[i];
  join_ways(shared);
  const Memory memory = MEMORY;
  deliver_rows(p, memory, task, shared, false);
#if COUNTS
  __local int flag;
  counters += task.corner.batch * p.tiles_m + task.corner.row / ROWS;
  if (p.parts == 1 || !is_last_of(p.parts, counters, &flag)) return;
  gather_parts(p, memory, task, shared);
  join_ways(shared);
  deliver_rows(p, memory, task, shared, true);
#endif
}
