// Finishes the tiles that several work-groups shared, one element for each work-item. The parts are
// added in the order of k, so a result is the same on every run.
__kernel void sum_parts(const Product p, __global float* c, __global const float* restrict parts) {
  const uint size = TILE_M * TILE_N;
  const uint tile = (uint)get_global_id(0) / size, place = (uint)get_global_id(0) % size;
  if (tile >= p.shared_tiles) return;
  const Task task = whole_task(p.whole_tiles + tile, p, c);
  if (place % TILE_M >= task.rows || place / TILE_M >= task.columns) return;
  parts += p.parts_offset + get_global_id(0);
  const int count = (p.k - 1) / p.part_k + 1;
  float sum = 0;
  _Pragma("unroll 8") for (int part = 0; part < count; ++part)
    sum += parts[(long)part * p.shared_tiles * size];
  store_one(task, place % TILE_M, place / TILE_M, sum);
}
