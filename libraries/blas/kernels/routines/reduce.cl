// The reductions of vectors, in two steps and a fixed order.

// Values of OPERATION.
#define NORM 0
#define LARGEST 1
#define SMALLEST 2
#define SIZES 3
#define DOT 4

#if OPERATION == NORM
typedef Squares Partial;
#define NOTHING ((Squares){0, 0, 0})
#define SINGLE(place) square_of(GET(x, place))
#define JOIN add_squares
#elif OPERATION == LARGEST || OPERATION == SMALLEST
typedef Candidate Partial;
INLINE Candidate candidate(Real size, long index) {
  return (Candidate){isnan(size) ? -INFINITY : OPERATION == LARGEST ? size : -size, index};
}
#define NOTHING ((Candidate){-INFINITY, LONG_MAX})
#define SINGLE(place) candidate(size_of(GET(x, place)), place.row)
#define JOIN better
#else
typedef Number Partial;
#define NOTHING ((Number)0)
#define SINGLE(place)                                                                              \
  (OPERATION == DOT ? times(conjugate_if(in_x.is_conjugated, GET(x, place)), GET(y, place))        \
                    : number(size_of(GET(x, place)), 0))
#define JOIN PLUS
#endif

DEFINE_JOIN(join_group, Partial, JOIN)

// An item takes a `run` of neighbours at a time: few on a GPU, and all its share on a CPU. Four
// totals keep four loads under way. The scratch has a place for the result, and then a Partial for
// each work-group.
__kernel void reduce_vector(long n, long run, READ(x), READ(y), __global Partial* scratch) {
  __local Partial shared[MOST_ITEMS];
  const long leap = run == 1 ? get_global_size(0) : 1, first = get_global_id(0) * run;
  const long end = run == 1 ? n : min(n, first + run);
  Partial totals[4] = {NOTHING, NOTHING, NOTHING, NOTHING};
  Place place = {first, 0, 0};
  while (place.row + 3 * leap < end) {
    UNROLLED for (int i = 0; i < 4; ++i, place.row += leap) totals[i] = JOIN(totals[i], SINGLE(place));
  }
  for (; place.row < end; place.row += leap) totals[0] = JOIN(totals[0], SINGLE(place));
  const Partial mine = JOIN(JOIN(totals[0], totals[1]), JOIN(totals[2], totals[3]));
  const Partial total = join_group(shared, mine, get_local_size(0));
  if (get_local_id(0) == 0) scratch[2 + get_group_id(0)] = total;
}

__kernel void reduce_partials(int count, __global const Partial* scratch, WRITTEN(result)) {
  __local Partial shared[MOST_ITEMS];
  Partial mine = NOTHING;
  for (int i = get_local_id(0); i < count; i += get_local_size(0)) mine = JOIN(mine, scratch[2 + i]);
  const Partial total = join_group(shared, mine, get_local_size(0));
  if (get_local_id(0) != 0) return;
#if OPERATION == LARGEST || OPERATION == SMALLEST
  const long index = count == 0 ? 0 : total.index + 1;
  if (in_result.type == R_32I)
    ((__global int*)result)[in_result.offset] = index;
  else
    ((__global long*)result)[in_result.offset] = index;
#elif OPERATION == NORM
  store_as(in_result.type, result, in_result.offset, number(root_of(total), 0));
#else
  store_as(in_result.type, result, in_result.offset, total);
#endif
}
