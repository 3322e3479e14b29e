#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

enum { kChains = 32 };
enum { kUnrolled = 16 };
enum { kThreads = 256 };
enum { kRows = 4 };
enum { kColumns = kChains / kRows };
enum { kLoads = 16 };

// Chains of multiply-adds that do not wait for each other. `one` is 1, which no compiler knows.
__kernel void multiply_add_uint(int steps, uint one, __global uint* out) {
  uint chains[kChains];
  #pragma unroll
  for (int i = 0; i < kChains; ++i) {
    chains[i] = (uint)get_local_id(0) + i;
  }
  for (int step = 0; step < steps; step += kUnrolled) {
    #pragma unroll
    for (int i = 0; i < kUnrolled * kChains; ++i) {
      chains[i % kChains] = chains[i % kChains] * one + one;
    }
  }
  uint sum = 0;
  #pragma unroll
  for (int i = 0; i < kChains; ++i) {
    sum += chains[i];
  }
  out[(uint)get_group_id(0) * kThreads + (uint)get_local_id(0)] = sum;
}

// Chains of multiply-adds that do not wait for each other. `one` is 1, which no compiler knows.
__kernel void multiply_add_float(int steps, float one, __global float* out) {
  float chains[kChains];
  #pragma unroll
  for (int i = 0; i < kChains; ++i) {
    chains[i] = (uint)get_local_id(0) + i;
  }
  for (int step = 0; step < steps; step += kUnrolled) {
    #pragma unroll
    for (int i = 0; i < kUnrolled * kChains; ++i) {
      chains[i % kChains] = chains[i % kChains] * one + one;
    }
  }
  float sum = 0;
  #pragma unroll
  for (int i = 0; i < kChains; ++i) {
    sum += chains[i];
  }
  out[(uint)get_group_id(0) * kThreads + (uint)get_local_id(0)] = sum;
}

// Chains of multiply-adds that do not wait for each other. `one` is 1, which no compiler knows.
__kernel void multiply_add_double(int steps, double one, __global double* out) {
  double chains[kChains];
  #pragma unroll
  for (int i = 0; i < kChains; ++i) {
    chains[i] = (uint)get_local_id(0) + i;
  }
  for (int step = 0; step < steps; step += kUnrolled) {
    #pragma unroll
    for (int i = 0; i < kUnrolled * kChains; ++i) {
      chains[i % kChains] = chains[i % kChains] * one + one;
    }
  }
  double sum = 0;
  #pragma unroll
  for (int i = 0; i < kChains; ++i) {
    sum += chains[i];
  }
  out[(uint)get_group_id(0) * kThreads + (uint)get_local_id(0)] = sum;
}

// The heart of a matrix product: each row times each column, added to a sum of its own. AMD's GPUs
// reach their float peak only in this form. It lets RDNA issue two multiply-adds at once, and CDNA
// pack two into one instruction. `ones` has kRows + kColumns for each thread of a block.
__kernel void add_products(int steps, __global const float* ones, __global float2* out) {
  float factors[kRows + kColumns];
  float sums[kChains];
  #pragma unroll
  for (int i = 0; i < kRows + kColumns; ++i) {
    factors[i] = ones[(uint)get_local_id(0) * (kRows + kColumns) + i];
  }
  #pragma unroll
  for (int i = 0; i < kChains; ++i) {
    sums[i] = i;
  }
  for (int step = 0; step < steps; step += kUnrolled) {
    #pragma unroll
    for (int i = 0; i < kUnrolled * kChains; ++i) {
      const int at = i % kChains;
      // With an operator, a compiler could take the product out of the loop.
      sums[at] = fma(factors[at / kColumns], factors[kRows + at % kColumns], sums[at]);
    }
  }
  float2 total = (float2)(0, 0);
  #pragma unroll
  for (int i = 0; i < kChains; i += 2) {
    total.x += sums[i];
    total.y += sums[i + 1];
  }
  out[(uint)get_group_id(0) * kThreads + (uint)get_local_id(0)] = total;
}

__kernel void copy_words(__global const uint4* in, __global uint4* out) {
  const uint index = (uint)get_group_id(0) * kThreads + (uint)get_local_id(0);
  out[index] = in[index];
}

// Some memories are faster when nothing is written between the reads.
__kernel void sum_words(__global const uint4* in, __global uint* out) {
  uint sum = 0;
  #pragma unroll
  for (int i = 0; i < kLoads; ++i) {
    const uint4 words = in[((uint)get_group_id(0) * kLoads + i) * kThreads + (uint)get_local_id(0)];
    sum += words.x + words.y + words.z + words.w;
  }
  out[(uint)get_group_id(0) * kThreads + (uint)get_local_id(0)] = sum;
}

// Keeps one thread busy, so that the host can fill the queue behind it before any timing starts.
__kernel void lead_in(int steps, __global float* value) {
  float x = *value;
  for (int step = 0; step < steps; ++step) {
    x = x * x * 0.5f + 0.25f;
  }
  *value = x;
}
