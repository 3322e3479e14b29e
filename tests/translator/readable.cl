#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

typedef struct {
  // Both included.
  int first;
  int last;
} Range;

#define RADIUS 0x2
// One part in ten.
#define kScale 1e-1f

static bool Range_holds(const Range* self, int i) {
  return i >= self->first && i <= self->last;
}

// One tile of the input is staged in shared memory.
__kernel void blur_16(__global const float* restrict in, __global float* out, Range range) {
  __local float tile[16 + 2 * RADIUS] __attribute__((aligned(16)));
  const int x = (uint)get_group_id(0) * 16 + (uint)get_local_id(0) - RADIUS;
  tile[get_local_id(0)] = Range_holds(&range, x) ? in[x] : 0.f; // Zero beyond the ends.
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  // The threads at the edges only fetch.
  if ((uint)get_local_id(0) < RADIUS || (uint)get_local_id(0) >= 16 + RADIUS) return;
  float sum = 0;
  #pragma unroll
  for (int i = -RADIUS; i <= RADIUS; ++i) {
    sum += fabs(tile[(uint)get_local_id(0) + i]);
  }
  out[x] = kScale * sum + (1 << (x & 7));
}

// These fail to compile if a struct is not laid out as in CUDA.
typedef char Range_has_cuda_size[sizeof(Range) == 8 ? 1 : -1];
