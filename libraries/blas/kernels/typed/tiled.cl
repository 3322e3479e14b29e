// The typed GEMM family. A work-group walks along k, TILE_K at a time, through STAGES buffers in
// local memory. Each of its warps keeps WARP_M x WARP_N sums in registers, as blocks that
// instructions.cl multiplies. With INSTRUCTION set to PLAIN this is plain OpenCL C 1.2.

#define BLOCKS_M (WARP_M / 16)
#define BLOCKS_N (WARP_N / 16)
#define WARPS_M (TILE_M / WARP_M)
#define WARPS_N (TILE_N / WARP_N)
#define STEPS (TILE_K / PER_WORD / STEP_WORDS)
#define STAGE_VECTORS (A_VECTORS + B_VECTORS)
#define SLAB_PITCH (TILE_M + 4)

typedef struct {
  Fragment a[BLOCKS_M], b[BLOCKS_N];
} Factors;

INLINE int warp_row(void) { return (uint)get_local_id(0) / LANES % WARPS_M; }
INLINE int warp_column(void) { return (uint)get_local_id(0) / LANES / WARPS_M; }

INLINE void load_factors(Factors* factors, const Loader* a, const Loader* b,
                         __local const Vector* stage, int step) {
  UNROLLED for (int i = 0; i < BLOCKS_M; ++i)
    factors->a[i] = load_fragment(a, stage, warp_row() * WARP_M + 16 * i, step);
  UNROLLED for (int j = 0; j < BLOCKS_N; ++j)
    factors->b[j] = load_fragment(b, stage + A_VECTORS, warp_column() * WARP_N + 16 * j, step);
}

INLINE void multiply_factors(Block sums[BLOCKS_N][BLOCKS_M], const Factors* factors) {
  UNROLLED for (int pass = 0; pass < PASSES; ++pass)
    UNROLLED for (int j = 0; j < BLOCKS_N; ++j)
      UNROLLED for (int i = 0; i < BLOCKS_M; ++i)
        sums[j][i] = multiply_pass(sums[j][i], factors->a[i], factors->b[j], pass);
}

#if ASYNC

INLINE void start_both(Loader* a, Loader* b, __local Vector* stage, int k_left) {
  start_stage(a, stage, k_left);
  start_stage(b, stage + A_VECTORS, k_left);
  commit_copies();
}

// Each step's fragments are loaded during the step before. So the barrier comes before a stage's
// last step, whose work then hides the first loads from the next stage. STEPS is even.
INLINE void walk(Block sums[BLOCKS_N][BLOCKS_M], Loader* a, Loader* b, __local Vector* buffers,
                 int k) {
  UNROLLED for (int s = 0; s < STAGES - 1; ++s)
    start_both(a, b, buffers + s * STAGE_VECTORS, k - s * TILE_K);
  WAIT_FOR_COPIES(STAGES - 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  Factors factors[2];
  load_factors(factors, a, b, buffers, 0);
  int current = 0, spare = (STAGES - 1) * STAGE_VECTORS;
  _Pragma("unroll 1") for (; k > 0; k -= TILE_K) {
    UNROLLED for (int step = 0; step < STEPS; ++step) {
      if (step == STEPS - 1) {
        WAIT_FOR_COPIES(STAGES - 2);
        barrier(CLK_LOCAL_MEM_FENCE);
        spare = current;
        current = current == (STAGES - 1) * STAGE_VECTORS ? 0 : current + STAGE_VECTORS;
      }
      load_factors(factors + (step + 1) % 2, a, b, buffers + current, (step + 1) % STEPS);
      if (step == 0) start_both(a, b, buffers + spare, k - (STAGES - 1) * TILE_K);
      multiply_factors(sums, factors + step % 2);
    }
  }
  WAIT_FOR_COPIES(0);
}

#else

// The next stage waits in registers while this one is multiplied.
INLINE void walk(Block sums[BLOCKS_N][BLOCKS_M], Loader* a, Loader* b, __local Vector* buffers,
                 int k) {
  Vector held_a[MOST_LOADS], held_b[MOST_LOADS];
  fetch(a, held_a, k);
  fetch(b, held_b, k);
  int current = 0;
  _Pragma("unroll 1") do {
    __local Vector* stage = buffers + current;
    stash(a, held_a, stage);
    stash(b, held_b, stage + A_VECTORS);
    barrier(CLK_LOCAL_MEM_FENCE);
    k -= TILE_K;
    fetch(a, held_a, k);
    fetch(b, held_b, k);
    // Plain steps are long, and all of them together would overflow the instruction cache.
#if INSTRUCTION == PLAIN
    _Pragma("unroll 1")
#else
    UNROLLED
#endif
    for (int step = 0; step < STEPS; ++step) {
      Factors factors;
      load_factors(&factors, a, b, stage, step);
      multiply_factors(sums, &factors);
    }
#if STAGES == 1
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    current = STAGE_VECTORS - current;
#endif
  } while (k > 0);
}

#endif

// Puts one column of a warp's blocks in the slab, which has 16 columns for each column of warps.
INLINE void lay_out(const Block column[BLOCKS_M], __local Sum* slab) {
  slab += warp_column() * 16 * SLAB_PITCH + warp_row() * WARP_M;
  UNROLLED for (int i = 0; i < BLOCKS_M; ++i) {
    Sum each[SUMS];
    SPREAD_BLOCK(column[i], 0, each);
    UNROLLED for (int e = 0; e < SUMS; ++e) {
      const int2 place = place_of((uint)get_local_id(0) % LANES, e);
      slab[place.y * SLAB_PITCH + 16 * i + place.x] = each[e];
    }
  }
}

__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) __kernel void
multiply(const Product p, __global const Element* restrict a, __global const Element* restrict b,
         MEMORY_PARAMETERS) {
  __local Vector buffers[LOCAL_VECTORS] __attribute__((aligned(32)));
  const Task task = task_of(p, TILE_M, TILE_N);
  const Place corner = task.corner;
  Loader from_a = loader_of(false, a + p.a_offset + corner.batch * p.a_stride, p.lda, corner.row,
                            p.m, task.k_begin);
  Loader from_b = loader_of(true, b + p.b_offset + corner.batch * p.b_stride, p.ldb, corner.column,
                            p.n, task.k_begin);
  Block sums[BLOCKS_N][BLOCKS_M];
  UNROLLED for (int j = 0; j < BLOCKS_N; ++j)
    UNROLLED for (int i = 0; i < BLOCKS_M; ++i) sums[j][i] = 0;
  walk(sums, &from_a, &from_b, buffers, task.k);

  // A lane's sums are scattered over its block. Passing them through local memory makes the stores
  // contiguous, and leaves one copy of the epilogue's code.
  __local Sum* slab = (__local Sum*)buffers;
  const Memory memory = MEMORY;
  _Pragma("unroll 1") for (int round = 0; round < BLOCKS_N; ++round) {
    barrier(CLK_LOCAL_MEM_FENCE);
    lay_out(sums[0], slab);
    // An index that depended on the round would put all the sums in memory.
    UNROLLED for (int j = 1; j < BLOCKS_N; ++j)
      UNROLLED for (int i = 0; i < BLOCKS_M; ++i) sums[j - 1][i] = sums[j][i];
    barrier(CLK_LOCAL_MEM_FENCE);
    _Pragma("unroll 1") for (int turn = 0; turn < WARPS_N * 4 * TILE_M / GROUP_SIZE; ++turn) {
      const uint index = turn * GROUP_SIZE + get_local_id(0);
      const uint row = index % (TILE_M / 4) * 4, column = index / (TILE_M / 4);
      const Place place = {corner.batch, corner.row + row,
                           corner.column + column / 16 * WARP_N + 16 * round + column % 16};
      deliver(p, memory, task.part, place, 4,
              *(__local const Sum4*)(slab + column * SLAB_PITCH + row));
    }
  }
}
