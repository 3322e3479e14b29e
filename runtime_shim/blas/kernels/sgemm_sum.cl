// Finishes the tiles that several work-groups shared, four elements for each work-item. The parts
// are added in the order of k, so a result is the same on every run.
__kernel void sum_parts(const Product p, __global float* c, __global const float* restrict parts) {
  const uint size = TILE_M * TILE_N, first = 4 * (uint)get_global_id(0);
  if (first / size >= p.shared_tiles) return;
  const Task task = whole_task(p.whole_tiles + first / size, p, c);
  const int row = first % TILE_M, column = first % size / TILE_M;
  if (row >= task.rows || column >= task.columns) return;
  parts += p.parts_offset + first;
  const int count = (p.k - 1) / p.part_k + 1;
  float4 sum = 0;
  _Pragma("unroll 8") for (int part = 0; part < count; ++part)
    sum += *(__global const float4*)(parts + (long)part * p.shared_tiles * size);
  store_four(task, row, column, sum);
}
