// Finishes a shared tile within the kernel that multiplies, which saves the launch of sum_parts.
// The last work-group adds all the parts, its own too, in the order of k, so the result does not
// depend on which group that was.
#if COUNTS

#define QUADS (TILE_M * TILE_N / 4)
// A work-item reads RUN vectors from each of DEPTH parts at once, in the registers that held sums.
#define IN_FLIGHT (ITEM_M * ITEM_N <= 32 ? 4 : 8)
#define OWN_QUADS ((QUADS - 1) / GROUP_SIZE + 1)
#define RUN (OWN_QUADS < IN_FLIGHT / 2 ? OWN_QUADS : IN_FLIGHT / 2)
#define DEPTH (IN_FLIGHT / RUN)

INLINE void store_quad(const Task task, uint quad, float4 old, float4 sum) {
  const int row = 4 * quad % TILE_M, column = 4 * quad / TILE_M;
  if (task.is_wide) {
    replace_four(task, row, column, old, sum);
    return;
  }
  replace_one(task, row, column, old.x, sum.x);
  replace_one(task, row + 1, column, old.y, sum.y);
  replace_one(task, row + 2, column, old.z, sum.z);
  replace_one(task, row + 3, column, old.w, sum.w);
}

INLINE float4 old_quad(const Task task, uint quad) {
  const int row = 4 * quad % TILE_M, column = 4 * quad / TILE_M;
  return (float4)(old_one(task, row, column), old_one(task, row + 1, column),
                  old_one(task, row + 2, column), old_one(task, row + 3, column));
}

// What lies past C's edge was never written. It is summed with the rest, and never stored.
INLINE void add_parts(const Task task, __global const float4* parts, long stride, int count) {
  _Pragma("unroll 1") for (uint first = get_local_id(0); first < QUADS; first += RUN * GROUP_SIZE) {
#define FOR_EACH_QUAD(i, quad)                                                                     \
  UNROLLED for (uint i = 0, quad = first; i < RUN; ++i, quad += GROUP_SIZE)                        \
    if (QUADS % (RUN * GROUP_SIZE) == 0 || quad < QUADS)
    float4 totals[RUN] = {0}, old[RUN] = {0};
    _Pragma("unroll 1") for (int part = 0; part < count; part += DEPTH) {
      float4 terms[DEPTH][RUN] = {{0}};
      UNROLLED for (int d = 0; d < DEPTH; ++d)
        FOR_EACH_QUAD(i, quad)
          if (part + d < count) terms[d][i] = parts[(part + d) * stride + quad];
      UNROLLED for (int d = 0; d < DEPTH; ++d)
        UNROLLED for (int i = 0; i < RUN; ++i) totals[i] += terms[d][i];
    }
    if (task.beta != 0) FOR_EACH_QUAD(i, quad) old[i] = old_quad(task, quad);
    FOR_EACH_QUAD(i, quad) store_quad(task, quad, old[i], totals[i]);
  }
}

// The whole work-group calls it, after storing its sums.
INLINE void add_parts_if_last(const Product p, __global float* c, __global const float* parts,
                              __global int* counters, __local int* flag) {
  const int part = (int)get_group_id(0) - p.whole_tiles;
  if (!p.is_counted || part < 0) return;
  const int tile = part % p.shared_tiles, count = (p.k - 1) / p.part_k + 1;
  if (is_last_of(count, counters + tile, flag))
    add_parts(whole_task(p.whole_tiles + tile, p, c),
              (__global const float4*)(parts + p.parts_offset) + (long)tile * QUADS,
              (long)p.shared_tiles * QUADS, count);
}
#endif
