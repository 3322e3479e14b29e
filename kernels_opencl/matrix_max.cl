#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

// Each thread walks along a row, so neighbouring threads load from addresses that are far apart.
__kernel void row_maxima(int rows, int columns, __global const float* matrix,
    __global float* maxima) {
  const int row = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  if (row >= rows) return;

  float largest = matrix[row * columns];
  for (int column = 1; column < columns; ++column) {
    largest = fmax(largest, matrix[row * columns + column]);
  }
  maxima[row] = largest;
}

// Each block takes a row. Its threads load side by side, then halve their candidates until one is
// left. The block may have any size.
__kernel void tree_maxima(int columns, __global const float* matrix, __global float* maxima,
    __local float* candidates) {
  const int thread = get_local_id(0);
  const int threads = get_local_size(0);
  __global const float* row = matrix + (uint)get_group_id(0) * columns;

  float largest = row[0];
  for (int column = thread; column < columns; column += threads) {
    largest = fmax(largest, row[column]);
  }
  candidates[thread] = largest;
  for (int left = threads; left > 1; left = (left + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int partner = thread + (left + 1) / 2;
    bool active = partner < left;
    float value = 0.0f;
    if (active) value = fmax(candidates[thread], candidates[partner]);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (active) candidates[thread] = value;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (thread == 0) maxima[get_group_id(0)] = candidates[0];
}
