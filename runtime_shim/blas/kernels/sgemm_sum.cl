// Finishes the tiles that several work-groups shared. `ways` work-items share the parts of each four
// elements. The order of the additions is fixed, so a result is the same on every run.
#define SUM_ITEMS 128

__attribute__((reqd_work_group_size(SUM_ITEMS, 1, 1))) __kernel void
sum_parts(const Product p, __global float* c, __global const float* restrict parts, int ways) {
  __local float4 sums[SUM_ITEMS];
  const uint item = get_local_id(0), width = SUM_ITEMS / ways, way = item / width;
  const uint size = TILE_M * TILE_N, first = 4 * ((uint)get_group_id(0) * width + item % width);
  const bool wanted = first / size < p.shared_tiles;
  const int count = wanted ? (p.k - 1) / p.part_k + 1 : 0;
  // What lies past C's edge was never written. It is summed with the rest, and never stored.
  parts += p.parts_offset + first;
  float4 sum = 0;
  _Pragma("unroll 4") for (int part = way; part < count; part += ways)
    sum += *(__global const float4*)(parts + (long)part * p.shared_tiles * size);
  sums[item] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (way > 0 || !wanted) return;
  for (int other = 1; other < ways; ++other) sum += sums[item + other * width];
  const Task task = whole_task(p.whole_tiles + first / size, p, c);
  store_four(task, first % TILE_M, first % size / TILE_M, sum);
}
