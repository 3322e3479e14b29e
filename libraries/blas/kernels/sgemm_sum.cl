// Finishes the tiles that several work-groups shared. `ways` work-items share the parts of each
// four elements. The order of the additions is fixed, so a result is the same on every run.
#define SUM_ITEMS 128

__attribute__((reqd_work_group_size(SUM_ITEMS, 1, 1))) __kernel void
sum_parts(const Product p, __global float* c, __global const float* restrict parts, int ways) {
  __local float sums[4 * SUM_ITEMS];
  const uint item = get_local_id(0), size = TILE_M * TILE_N;
  // A work-group finishes a run of elements in one tile.
  const uint run = 4 * SUM_ITEMS / ways, runs = (size - 1) / run + 1;
  const uint tile = (uint)get_group_id(0) / runs, first = (uint)get_group_id(0) % runs * run;
  const uint mine = first + 4 * item % run;
  const int count = mine < size ? (p.k - 1) / p.part_k + 1 : 0;
  // What lies past C's edge was never written. It is summed with the rest, and never stored.
  parts += p.parts_offset + (long)tile * size + mine;
  float4 sum = 0;
  _Pragma("unroll 4") for (int part = 4 * item / run; part < count; part += ways)
    sum += *(__global const float4*)(parts + (long)part * p.shared_tiles * size);
  vstore4(sum, item, sums);
  const Task task = whole_task(p.whole_tiles + tile, p, c);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = item; i < run && first + i < size; i += SUM_ITEMS) {
    float total = sums[i];
    for (int way = 1; way < ways; ++way) total += sums[i + way * run];
    store_one(task, (first + i) % TILE_M, (first + i) / TILE_M, total);
  }
}
