// The SGEMM family for GPUs. A work-group walks along k, TILE_K at a time, through STAGES buffers
// in local memory, and a work-item keeps ITEM_M x ITEM_N sums in registers. gemm/kernel_config.h
// describes the parameters. With ASYNC set to 0 this is plain OpenCL C 1.2.

#define ITEMS_M (TILE_M / ITEM_M)
#define SLICE_ITEMS (GROUP_SIZE / SLICES)
#define LANES_N (32 / LANES_M)
#define STEPS (TILE_K / SLICES)
// Copies that start all at once hold up the reads of fragments, which share their queue.
#define FETCH_STEPS (SPREAD ? STEPS - 1 - FETCH_STEP : 1)
#define STAGE_SIZE (TILE_K * (A_PITCH + B_PITCH))
#define SLICE_SUMS ((SLICES - 1) * TILE_M * TILE_N)
#define SLAB_SIZE (SLICE_ITEMS * ITEM_M) // One column of every work-item's sums.
#define LARGER(x, y) ((x) > (y) ? (x) : (y))
#define LOCAL_SIZE LARGER(LARGER(STAGES * STAGE_SIZE, SLICE_SUMS), SLAB_SIZE)

// NVIDIA's compiler unrolls before it knows a Loader's fields, so the bound must be a literal.
#define FOR_EACH_LOAD(i, loader)                                                                   \
  UNROLLED for (int i = 0; i < LARGER(A_ROWS * A_RUNS, B_ROWS * B_RUNS); ++i)                      \
    if (i < (loader).rows * (loader).runs)

// A work-item's part in bringing one operand to local memory, where it always lies ALONG. The
// items stand in rows of `lanes`, side by side in memory. Each loads `runs` vectors of `width`
// floats from each of `rows` rows.
typedef struct {
  int layout, tile, pitch, width, lanes, runs, rows; // Known when compiling.
  int ld;
  int lines;                  // How many of the operand's lines exist from the tile's first on.
  int x, p;                   // The line and the k of the first load, within a stage.
  int to;                     // Its place in the stage.
  __global const float* from; // The first load of the next stage.
} Loader;

INLINE Loader loader_of(int layout, int tile, int pitch, int width, int lanes, int runs, int rows,
                        __global const float* corner, int ld, int lines, int origin) {
  const int item = get_local_id(0);
  const int along = (uint)item % lanes * width, row = (uint)item / lanes;
  Loader loader = {layout, tile, pitch, width, lanes, runs, rows};
  loader.ld = layout == PACKED ? tile : ld;
  loader.lines = layout == PACKED ? tile : min(lines, tile);
  loader.x = layout == ACROSS ? row : along;
  loader.p = layout == ACROSS ? along : row;
  loader.to = origin + loader.p * pitch + loader.x;
  loader.from = corner + along + (long)row * loader.ld;
  return loader;
}

// Where one load lies from the item's first: in lines, in k, in global and in local memory.
typedef struct {
  int x, p;
  int row, along;
  int local_offset;
  bool in_stage; // A small stage has fewer rows than the work-group.
} Load;

INLINE Load load_of(const Loader loader, int index) {
  const int along = index % loader.runs * loader.lanes * loader.width;
  const int row = index / loader.runs * (GROUP_SIZE / loader.lanes);
  const bool across = loader.layout == ACROSS;
  const int row_count = across ? loader.tile : TILE_K;
  Load load;
  load.x = across ? row : along;
  load.p = across ? along : row;
  load.row = row;
  load.along = along;
  load.local_offset = load.p * loader.pitch + load.x;
  load.in_stage = row + GROUP_SIZE / loader.lanes <= row_count ||
                  row + (across ? loader.x : loader.p) < row_count;
  return load;
}

// Only the first stage is partial, so that the main loop needs no test on k: its first `skip`
// values of k lie before the operand, and count as zeros.
INLINE bool is_valid(const Loader loader, const Load load, int skip) {
  return (loader.layout == PACKED || load.x < loader.lines - loader.x) &&
         (skip == 0 || loader.p + load.p >= skip);
}

INLINE void advance(Loader* loader) {
  loader->from += loader->layout == ACROSS ? TILE_K : (long)TILE_K * loader->ld;
}

#if ASYNC
// In one instruction, where the compiler would take up to four.
INLINE __global const float* row_at(const Loader loader, int row) {
  if (row == 0 || loader.layout == PACKED) return loader.from + row * loader.tile;
  ulong address;
  __asm__("mad.wide.s32 %0, %1, %2, %3;"
          : "=l"(address)
          : "r"(loader.ld), "r"(4 * row), "l"(loader.from));
  return (__global const float*)address;
}

// Starts the loads from number `first` up to `end`. A stage that is not wanted is filled with
// zeros, because a copy that may be skipped needs an instruction more for its address.
INLINE void fetch(Loader loader, __local float* stage, int skip, bool wanted, int first, int end) {
  const uint to = local_address(stage + loader.to);
  if (!wanted) loader.lines = 0;
  FOR_EACH_LOAD(i, loader) {
    const Load load = load_of(loader, i);
    if (i >= first && i < end && load.in_stage)
      start_copy(to + 4 * load.local_offset, row_at(loader, load.row) + load.along, loader.width,
                 true, (loader.layout != PACKED || wanted) && is_valid(loader, load, skip));
  }
}
#else
// Loads wait in `held` while the previous stage is multiplied.
INLINE void fetch(Loader* loader, float* held, int skip, bool wanted) {
  FOR_EACH_LOAD(i, *loader) {
    const Load load = load_of(*loader, i);
    __global const float* from = loader->from + (long)load.row * loader->ld + load.along;
    if (!(wanted && load.in_stage && is_valid(*loader, load, skip))) continue;
    if (loader->width == 1) {
      held[i] = *from;
    } else {
      const float4 four = *(__global const float4*)from;
      held[4 * i] = four.x, held[4 * i + 1] = four.y;
      held[4 * i + 2] = four.z, held[4 * i + 3] = four.w;
    }
  }
  advance(loader);
}

INLINE void deposit(const Loader loader, __local float* stage, const float* held) {
  FOR_EACH_LOAD(i, loader) {
    const Load load = load_of(loader, i);
    __local float* to = stage + loader.to + load.local_offset;
    if (!load.in_stage) continue;
    if (loader.width == 1) {
      *to = held[i];
    } else if (loader.layout == ACROSS) {
      UNROLLED for (int j = 0; j < 4; ++j) to[j * loader.pitch] = held[4 * i + j];
    } else {
      *(__local float4*)to =
          (float4)(held[4 * i], held[4 * i + 1], held[4 * i + 2], held[4 * i + 3]);
    }
  }
}
#endif

typedef struct {
  Loader a, b;
  float *a_held, *b_held;
} Feed;

// Starts to fill `stage` with the next TILE_K values of k. That takes `turns` calls, from 0 on.
INLINE void start_stage(Feed* feed, __local float* stage, int skip, bool wanted, int turn,
                        int turns) {
#if ASYNC
  const int of_a = A_ROWS * A_RUNS, loads = of_a + B_ROWS * B_RUNS;
  const int each = (loads - 1) / turns + 1, first = turn * each;
  fetch(feed->a, stage, skip, wanted, first, first + each);
  fetch(feed->b, stage, skip, wanted, first - of_a, first + each - of_a);
  if (turn < turns - 1) return;
  advance(&feed->a);
  advance(&feed->b);
  commit_copies();
#else
  fetch(&feed->a, feed->a_held, skip, wanted);
  fetch(&feed->b, feed->b_held, skip, wanted);
#endif
}

// Completes the oldest unfinished stage, for the whole work-group.
INLINE void finish_stage(Feed* feed, __local float* stage) {
#if ASYNC
  WAIT_FOR_COPIES(STAGES - 2);
#else
  deposit(feed->a, stage, feed->a_held);
  deposit(feed->b, stage, feed->b_held);
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
}

// A work-item owns runs of four rows, 4 * LANES_M apart, and likewise of columns.
typedef struct {
  int slice, row, column;
  int a, b; // Where its first fragments lie in a stage.
} Place;

INLINE Place place_of(uint item, int a_origin, int b_origin) {
  const uint lane = item % 32, warp = item % SLICE_ITEMS / 32;
  const uint warps_m = ITEMS_M / LANES_M;
  Place place = {SLICES == 1 ? 0 : item / SLICE_ITEMS,
                 warp % warps_m * LANES_M * ITEM_M + lane % LANES_M * 4,
                 warp / warps_m * LANES_N * ITEM_N + lane / LANES_M * 4};
  place.a = a_origin + place.slice * STEPS * A_PITCH + place.row;
  place.b = b_origin + place.slice * STEPS * B_PITCH + place.column;
  return place;
}

typedef struct {
  float a[ITEM_M], b[ITEM_N];
} Fragments;

INLINE void read_runs(float* to, __local const float* from, int count, int lanes) {
  UNROLLED for (int i = 0; i < count; i += 4) {
    const float4 run = *(__local const float4*)(from + i * lanes);
    to[i] = run.x, to[i + 1] = run.y, to[i + 2] = run.z, to[i + 3] = run.w;
  }
}

INLINE void read_fragments(Fragments* to, __local const float* stage, const Place place, int step) {
  read_runs(to->a, stage + place.a + step * A_PITCH, ITEM_M, LANES_M);
  read_runs(to->b, stage + place.b + step * B_PITCH, ITEM_N, LANES_N);
}

// In snake order, each multiply-add shares an operand with the one before.
INLINE void multiply(float sums[ITEM_N][ITEM_M], const Fragments* from) {
  const int outer = ORDER & 1 ? ITEM_M : ITEM_N, inner = ITEM_M * ITEM_N / outer;
  UNROLLED for (int u = 0; u < outer; ++u) {
    UNROLLED for (int w = 0; w < inner; ++w) {
      const int v = (u + ORDER / 2) % 2 ? inner - 1 - w : w;
      const int i = ORDER & 1 ? u : v, j = ORDER & 1 ? v : u;
      sums[j][i] = fma(from->a[i], from->b[j], sums[j][i]);
    }
  }
}

// Each step multiplies one pair of fragments while the next pair is read.
INLINE void accumulate(float sums[ITEM_N][ITEM_M], Feed* feed, __local float* buffers,
                       const Place place, int stages, int skip) {
  start_stage(feed, buffers, skip, true, 0, 1);
  UNROLLED for (int s = 1; s < STAGES - 1; ++s)
    start_stage(feed, buffers + s * STAGE_SIZE, 0, s < stages, 0, 1);
  finish_stage(feed, buffers);

  Fragments fragments[2];
  read_fragments(&fragments[0], buffers, place, 0);
  int current = 0, spare = (STAGES - 1) * STAGE_SIZE;
  _Pragma("unroll 1") for (int left = stages; left > 0; --left) {
    UNROLLED for (int step = 0; step < STEPS - 1; ++step) {
      read_fragments(&fragments[(step + 1) % 2], buffers + current, place, step + 1);
      if (step >= FETCH_STEP && step < FETCH_STEP + FETCH_STEPS)
        start_stage(feed, buffers + spare, 0, left >= STAGES, step - FETCH_STEP, FETCH_STEPS);
      multiply(sums, &fragments[step % 2]);
    }
    spare = current;
    current = current == (STAGES - 1) * STAGE_SIZE ? 0 : current + STAGE_SIZE;
    finish_stage(feed, buffers + current);
    read_fragments(&fragments[0], buffers + current, place, 0);
    multiply(sums, &fragments[1]);
  }
#if ASYNC
  WAIT_FOR_COPIES(0);
#endif
}

INLINE float4 four_sums(const float* sums) { return (float4)(sums[0], sums[1], sums[2], sums[3]); }

// Sums go to local memory in this order, to steer NVIDIA's allocation of registers. A vector lies
// in four registers in a row, and odd and even registers are in different banks. With neighbours
// swapped, a sum is never in the bank of its element of A, and both can be read in one cycle.
INLINE float4 swapped(float4 four) { return four.yxwz; }

// Adds the sums of the other slices to those of slice 0.
INLINE void join_slices(float sums[ITEM_N][ITEM_M], __local float4* buffers, int slice) {
  __local float4* mine = buffers + get_local_id(0) % SLICE_ITEMS;
  const int slice_size = TILE_M * TILE_N / 4;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (slice > 0) {
    UNROLLED for (int e = 0; e < ITEM_M * ITEM_N; e += 4)
      mine[(slice - 1) * slice_size + e / 4 * SLICE_ITEMS] =
          swapped(four_sums(&sums[e / ITEM_M][e % ITEM_M]));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int other = 0; slice == 0 && other < SLICES - 1; ++other) {
    UNROLLED for (int e = 0; e < ITEM_M * ITEM_N; e += 4) {
      const float4 more = swapped(mine[other * slice_size + e / 4 * SLICE_ITEMS]);
      float* const four = &sums[e / ITEM_M][e % ITEM_M];
      four[0] += more.x, four[1] += more.y, four[2] += more.z, four[3] += more.w;
    }
  }
}

// Of a work-item's column j, from its first.
INLINE int column_offset(int j) { return j / 4 * 4 * LANES_N + j % 4; }

INLINE void store_wide(const Task task, float sums[ITEM_N][ITEM_M], const Place place) {
  UNROLLED for (int first = 0; first < ITEM_N; first += 2) {
    float4 old[2][ITEM_M / 4];
    UNROLLED for (int j = first; j < first + 2; ++j)
      UNROLLED for (int i = 0; i < ITEM_M; i += 4)
        old[j % 2][i / 4] =
            old_four(task, place.row + i * LANES_M, place.column + column_offset(j));
    UNROLLED for (int j = first; j < first + 2; ++j)
      UNROLLED for (int i = 0; i < ITEM_M; i += 4)
        replace_four(task, place.row + i * LANES_M, place.column + column_offset(j),
                     old[j % 2][i / 4], four_sums(&sums[j][i]));
  }
}

#define WARP_COLUMNS (LANES_N * ITEM_N)
#define SLAB_TURNS ((SLAB_SIZE - 1) / GROUP_SIZE + 1)

// The tile's column for element `e` of the slab that holds each work-item's column j.
INLINE int slab_column(uint e, int j) {
  const uint owner = e / TILE_M;
  if (SLAB_SIZE % GROUP_SIZE != 0 && e >= SLAB_SIZE) return INT_MAX;
  return owner / LANES_N * WARP_COLUMNS + owner % LANES_N * 4 + column_offset(j);
}

// Stored one by one from its own registers, each work-item's runs would touch every cache line
// four times. Through local memory, neighbouring items store neighbouring elements.
INLINE void store_narrow(const Task task, float sums[ITEM_N][ITEM_M], __local float* slab,
                         const Place place) {
  const uint item = get_local_id(0), column = place.column;
  const uint mine = column / WARP_COLUMNS * LANES_N + column % WARP_COLUMNS / 4;
  UNROLLED for (int j = 0; j < ITEM_N; ++j) {
    float old[SLAB_TURNS];
    UNROLLED for (int turn = 0; turn < SLAB_TURNS; ++turn) {
      const uint e = turn * GROUP_SIZE + item;
      old[turn] = old_one(task, e % TILE_M, slab_column(e, j));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int i = 0; i < ITEM_M; i += 4) {
      if (place.slice == 0)
        *(__local float4*)(slab + mine * TILE_M + place.row + i * LANES_M) =
            swapped(four_sums(&sums[j][i]));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (int turn = 0; turn < SLAB_TURNS; ++turn) {
      const uint e = turn * GROUP_SIZE + item;
      replace_one(
          task, e % TILE_M, slab_column(e, j), old[turn],
          slab[SLAB_SIZE % GROUP_SIZE ? (e ^ 1) % SLAB_SIZE : turn * GROUP_SIZE + (item ^ 1)]);
    }
  }
}

// NVIDIA's compiler ignores a limit on registers beside a required work-group size.
#if REGISTERS == 0
__attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
#endif
__kernel void
sgemm(const Product p, __global const float* restrict a, __global const float* restrict b,
      __global float* c, __global float* parts, __global int* counters) {
  __local float4 storage[LOCAL_SIZE / 4];
  __local float* buffers = (__local float*)storage;
  const Task task = task_of(get_group_id(0), p, c, parts);
#if ONLY_FLAGGED
  if (!is_flagged(task.corner, p, parts)) return;
#endif
  const Corner corner = task.corner;
  const int stages = (task.k_end - task.k_begin - 1) / TILE_K + 1;
  const int skip = (task.k_begin - task.k_end) & (TILE_K - 1);
  a = lines_at(a + p.a_offset + corner.batch * p.a_stride, A_LAYOUT, p.lda, p.k, TILE_M, corner.m,
               task.k_begin - skip);
  b = lines_at(b + p.b_offset + corner.batch * p.b_stride, B_LAYOUT, p.ldb, p.k, TILE_N, corner.n,
               task.k_begin - skip);
  // Zero, but a compiler that knew it would turn each `index + constant` below into an OR, which
  // needs a register and cannot be folded into an address.
  const int a_origin = p.k >> 31, b_origin = a_origin + TILE_K * A_PITCH;
  float a_held[A_WIDTH * A_RUNS * A_ROWS] = {0}, b_held[B_WIDTH * B_RUNS * B_ROWS] = {0};
  Feed feed = {loader_of(A_LAYOUT, TILE_M, A_PITCH, A_WIDTH, A_LANES, A_RUNS, A_ROWS, a, p.lda,
                         task.rows, a_origin),
               loader_of(B_LAYOUT, TILE_N, B_PITCH, B_WIDTH, B_LANES, B_RUNS, B_ROWS, b, p.ldb,
                         task.columns, b_origin),
               a_held, b_held};

  const Place place = place_of(get_local_id(0), a_origin, b_origin);
  float sums[ITEM_N][ITEM_M] = {{0}};
  accumulate(sums, &feed, buffers, place, stages, skip);
#if SLICES > 1
  join_slices(sums, storage, place.slice);
#endif
  if (!task.is_wide)
    store_narrow(task, sums, buffers, place);
  else if (place.slice == 0)
    store_wide(task, sums, place);
#if COUNTS
  add_parts_if_last(p, c, parts, counters, (__local int*)storage);
#endif
}
