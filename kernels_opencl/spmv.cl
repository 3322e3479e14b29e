#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

uint lanes_read(__local uint* exchange, uint value, uint lane);
uint source_of_shuffle_down(uint delta, uint width);

typedef int int_alias __attribute__((may_alias));
typedef float float_alias __attribute__((may_alias));

enum { kWarp = 32 };

// Neighbouring threads load from different rows.
__kernel void spmv_thread(int rows, __global const int_alias* starts,
    __global const int_alias* columns, __global const float_alias* values,
    __global const float_alias* x, __global float_alias* y) {
  const int row = (uint)get_group_id(0) * (uint)get_local_size(0) + (uint)get_local_id(0);
  if (row >= rows) return;

  const int end = starts[row + 1];
  float sum = 0.0f;
  for (int i = starts[row]; i < end; ++i) {
    sum += values[i] * x[columns[i]];
  }
  y[row] = sum;
}

// A warp's lanes load one row side by side, and add their sums with shuffles.
__kernel void spmv_warp(int rows, __global const int_alias* starts,
    __global const int_alias* columns, __global const float_alias* values,
    __global const float_alias* x, __global float_alias* y) {
  __local uint exchange[1024] __attribute__((aligned(16)));
  const int row = (uint)get_group_id(0) * ((uint)get_local_size(0) / kWarp) +
      (uint)get_local_id(0) / kWarp;
  const int lane = (uint)get_local_id(0) % kWarp;
  bool active = true;
  int end = 0;
  float sum = 0.0f;
  if (row >= rows) active = false;
  if (active) {
    end = starts[row + 1];
    sum = 0.0f;
    for (int i = starts[row] + lane; i < end; i += kWarp) {
      sum += values[i] * x[columns[i]];
    }
  }
  #pragma unroll
  for (int reach = kWarp / 2; reach > 0; reach /= 2) {
    uint value = lanes_read(exchange, active ? as_uint(sum) : 0u,
        source_of_shuffle_down((uint)reach, 32));
    if (active) sum += as_float(value);
  }
  if (active && lane == 0) y[row] = sum;
}

// Support code: what CUDA has and OpenCL lacks, and remedies for the faults of drivers.

uint thread_in_block(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}

uint warp_in_block(void) { return thread_in_block() / 32; }

uint threads_in_block(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

uint lanes_read(__local uint* exchange, uint value, uint lane) {
  exchange[thread_in_block()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint source = warp_in_block() * 32 + lane % 32;
  const uint result = source < threads_in_block() ? exchange[source] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return result;
}

uint lane_in_warp(void) {
#ifdef CUPORT_NVIDIA
  return __nvvm_read_ptx_sreg_laneid();
#else
  return thread_in_block() % 32;
#endif
}

uint source_of_shuffle_down(uint delta, uint width) {
  const uint lane = lane_in_warp();
  return (lane & (width - 1)) + delta % 32 < width ? lane + delta % 32 : lane;
}
