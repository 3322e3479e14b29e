#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef int int_alias __attribute__((may_alias));
typedef float float_alias __attribute__((may_alias));

enum { kDepth = 16 };

// Each thread computes one element of C, straight from global memory.
__kernel void matmul_global_int(int m, int n, int k, __global const int* a, __global const int* b,
    __global int* c) {
  const int row = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  const int column = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  if (row >= m || column >= n) return;

  int sum = 0;
  for (int i = 0; i < k; ++i) {
    sum += a[row * k + i] * b[i * n + column];
  }
  c[row * n + column] = sum;
}

// Each thread computes one element of C, straight from global memory.
__kernel void matmul_global_float(int m, int n, int k, __global const float* a,
    __global const float* b, __global float* c) {
  const int row = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  const int column = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  if (row >= m || column >= n) return;

  float sum = 0;
  for (int i = 0; i < k; ++i) {
    sum += a[row * k + i] * b[i * n + column];
  }
  c[row * n + column] = sum;
}

// Each thread computes one element of C, straight from global memory.
__kernel void matmul_global_double(int m, int n, int k, __global const double* a,
    __global const double* b, __global double* c) {
  const int row = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  const int column = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  if (row >= m || column >= n) return;

  double sum = 0;
  for (int i = 0; i < k; ++i) {
    sum += a[row * k + i] * b[i * n + column];
  }
  c[row * n + column] = sum;
}

// The block stages kDepth columns of A and rows of B at a time in shared memory.
__kernel void matmul_shared_int(int m, int n, int k, __global const int* a, __global const int* b,
    __global int* c, __local uint4* tiles_memory) {
  __local double* tiles = (__local double*)tiles_memory;
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int width = get_local_size(0);
  const int height = get_local_size(1);
  __local int_alias* a_tile = (__local int_alias*)tiles; // `height` rows of kDepth.
  __local int_alias* b_tile = a_tile + height * kDepth; // kDepth rows of `width`.
  const int row = (uint)get_group_id(1) * height + y;
  const int column = (uint)get_group_id(0) * width + x;

  int sum = 0;
  for (int start = 0; start < k; start += kDepth) {
    for (int i = x; i < kDepth; i += width) {
      a_tile[y * kDepth + i] = row < m && start + i < k ? a[row * k + start + i] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = y; i < kDepth; i += height) {
      b_tile[i * width + x] = column < n && start + i < k ? b[(start + i) * n + column] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (int i = 0; i < kDepth; ++i) {
      sum += a_tile[y * kDepth + i] * b_tile[i * width + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

// The block stages kDepth columns of A and rows of B at a time in shared memory.
__kernel void matmul_shared_float(int m, int n, int k, __global const float* a,
    __global const float* b, __global float* c, __local uint4* tiles_memory) {
  __local double* tiles = (__local double*)tiles_memory;
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int width = get_local_size(0);
  const int height = get_local_size(1);
  __local float_alias* a_tile = (__local float_alias*)tiles; // `height` rows of kDepth.
  __local float_alias* b_tile = a_tile + height * kDepth; // kDepth rows of `width`.
  const int row = (uint)get_group_id(1) * height + y;
  const int column = (uint)get_group_id(0) * width + x;

  float sum = 0;
  for (int start = 0; start < k; start += kDepth) {
    for (int i = x; i < kDepth; i += width) {
      a_tile[y * kDepth + i] = row < m && start + i < k ? a[row * k + start + i] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = y; i < kDepth; i += height) {
      b_tile[i * width + x] = column < n && start + i < k ? b[(start + i) * n + column] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (int i = 0; i < kDepth; ++i) {
      sum += a_tile[y * kDepth + i] * b_tile[i * width + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

// The block stages kDepth columns of A and rows of B at a time in shared memory.
__kernel void matmul_shared_double(int m, int n, int k, __global const double* a,
    __global const double* b, __global double* c, __local double* tiles) {
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int width = get_local_size(0);
  const int height = get_local_size(1);
  __local double* a_tile = tiles; // `height` rows of kDepth.
  __local double* b_tile = a_tile + height * kDepth; // kDepth rows of `width`.
  const int row = (uint)get_group_id(1) * height + y;
  const int column = (uint)get_group_id(0) * width + x;

  double sum = 0;
  for (int start = 0; start < k; start += kDepth) {
    for (int i = x; i < kDepth; i += width) {
      a_tile[y * kDepth + i] = row < m && start + i < k ? a[row * k + start + i] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int i = y; i < kDepth; i += height) {
      b_tile[i * width + x] = column < n && start + i < k ? b[(start + i) * n + column] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    #pragma unroll
    for (int i = 0; i < kDepth; ++i) {
      sum += a_tile[y * kDepth + i] * b_tile[i * width + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

// Each layer of the grid multiplies one section of k into a matrix of its own, which gives a small
// C more threads than it has elements.
__kernel void matmul_section_int(int m, int n, int k, int length, __global const int* a,
    __global const int* b, __global int* parts) {
  const int row = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  const int column = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int section = get_group_id(2);
  if (row >= m || column >= n) return;

  const int end = min(k, (section + 1) * length);
  int sum = 0;
  for (int i = section * length; i < end; ++i) {
    sum += a[row * k + i] * b[i * n + column];
  }
  parts[(section * m + row) * n + column] = sum;
}

// Each layer of the grid multiplies one section of k into a matrix of its own, which gives a small
// C more threads than it has elements.
__kernel void matmul_section_float(int m, int n, int k, int length, __global const float* a,
    __global const float* b, __global float* parts) {
  const int row = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  const int column = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int section = get_group_id(2);
  if (row >= m || column >= n) return;

  const int end = min(k, (section + 1) * length);
  float sum = 0;
  for (int i = section * length; i < end; ++i) {
    sum += a[row * k + i] * b[i * n + column];
  }
  parts[(section * m + row) * n + column] = sum;
}

// Each layer of the grid multiplies one section of k into a matrix of its own, which gives a small
// C more threads than it has elements.
__kernel void matmul_section_double(int m, int n, int k, int length, __global const double* a,
    __global const double* b, __global double* parts) {
  const int row = (uint)get_group_id(1) * (uint)get_local_size(1) + (uint)get_local_id(1);
  const int column = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  const int section = get_group_id(2);
  if (row >= m || column >= n) return;

  const int end = min(k, (section + 1) * length);
  double sum = 0;
  for (int i = section * length; i < end; ++i) {
    sum += a[row * k + i] * b[i * n + column];
  }
  parts[(section * m + row) * n + column] = sum;
}

__kernel void sum_sections_int(int count, int sections, __global const int* parts,
    __global int* c) {
  const int index = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  if (index >= count) return;

  int sum = 0;
  for (int section = 0; section < sections; ++section) {
    sum += parts[section * count + index];
  }
  c[index] = sum;
}

__kernel void sum_sections_float(int count, int sections, __global const float* parts,
    __global float* c) {
  const int index = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  if (index >= count) return;

  float sum = 0;
  for (int section = 0; section < sections; ++section) {
    sum += parts[section * count + index];
  }
  c[index] = sum;
}

__kernel void sum_sections_double(int count, int sections, __global const double* parts,
    __global double* c) {
  const int index = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  if (index >= count) return;

  double sum = 0;
  for (int section = 0; section < sections; ++section) {
    sum += parts[section * count + index];
  }
  c[index] = sum;
}
