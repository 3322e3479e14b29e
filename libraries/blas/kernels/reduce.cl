// The reductions in which CLBlast departs from cuBLAS: the first of several equal extremes wins,
// and a norm neither overflows nor underflows on the way. REAL is float or double.
#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

// Values of OPERATION.
#define NORM 0
#define LARGEST 1
#define SMALLEST 2

#if OPERATION == NORM
// Blue's method: squares are summed in three ranges, the outer two scaled toward 1.
#if IS_DOUBLE
#define SMALL 0x1p-511
#define BIG 0x1p486
#define SCALE 537
#else
#define SMALL 0x1p-63f
#define BIG 0x1p46f
#define SCALE 80
#endif

typedef struct {
  REAL small, medium, big;
} Partial;
typedef REAL Result;

Partial nothing(void) { return (Partial){0, 0, 0}; }

Partial single(REAL size, int index) {
  const REAL scaled = ldexp(size, size < SMALL ? SCALE : size > BIG ? -SCALE : 0);
  const REAL square = scaled * scaled;
  return (Partial){size < SMALL ? square : 0, size < SMALL || size > BIG ? 0 : square,
                   size > BIG ? square : 0};
}

Partial join(Partial p, Partial q) {
  return (Partial){p.small + q.small, p.medium + q.medium, p.big + q.big};
}

Result result_of(Partial p) {
  const REAL medium = sqrt(p.medium);
  if (isnan(medium) || (p.small == 0 && p.big == 0)) return medium;
  return hypot(ldexp(sqrt(p.big), SCALE), hypot(medium, ldexp(sqrt(p.small), -SCALE)));
}
#else
typedef struct {
  REAL merit;
  int index;
} Partial;
typedef int Result;

Partial nothing(void) { return (Partial){-INFINITY, INT_MAX}; }

Partial single(REAL size, int index) {
  return (Partial){isnan(size) ? -INFINITY : OPERATION == LARGEST ? size : -size, index};
}

Partial join(Partial p, Partial q) {
  return q.merit > p.merit || (q.merit == p.merit && q.index < p.index) ? q : p;
}

Result result_of(Partial p) { return p.index + 1; }
#endif

// Leaves the work-group's total in shared[0].
void join_group(__local Partial* shared, Partial mine) {
  const int item = get_local_id(0);
  shared[item] = mine;
  for (int step = GROUP_SIZE / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) shared[item] = join(shared[item], shared[item + step]);
  }
}

// The scratch holds the result, and then one Partial for each work-group.
__kernel void reduce_vector(int n, __global const REAL* x, long offset, long step,
                            __global Partial* scratch) {
  __local Partial shared[GROUP_SIZE];
  Partial mine = nothing();
  for (long i = get_global_id(0); i < n; i += get_global_size(0))
    mine = join(mine, single(fabs(x[offset + i * step]), i));
  join_group(shared, mine);
  if (get_local_id(0) == 0) scratch[1 + get_group_id(0)] = shared[0];
}

__kernel void reduce_partials(int count, __global Partial* scratch) {
  __local Partial shared[GROUP_SIZE];
  Partial mine = nothing();
  for (int i = get_local_id(0); i < count; i += GROUP_SIZE) mine = join(mine, scratch[1 + i]);
  join_group(shared, mine);
  if (get_local_id(0) == 0) *(__global Result*)scratch = result_of(shared[0]);
}
