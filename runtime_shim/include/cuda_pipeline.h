// The C-like form of asynchronous copies. Each copy finishes at once, so nothing needs waiting for.
#pragma once

#include <cuda_awbarrier_primitives.h>
#include <stdint.h>

// The size is 4, 8 or 16, and also the alignment. The last `zeros` bytes are cleared.
__device__ inline void __pipeline_memcpy_async(void* to, const void* from, size_t size,
                                               size_t zeros = 0) {
  if (zeros != 0) {
    memcpy(to, from, size - zeros);
    memset((char*)to + size - zeros, 0, zeros);
  } else if (size == 16) {
    *(uint4*)to = *(const uint4*)from;
  } else if (size == 8) {
    *(uint2*)to = *(const uint2*)from;
  } else {
    *(unsigned*)to = *(const unsigned*)from;
  }
}
__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}
__device__ inline void __pipeline_arrive_on(__mbarrier_t*) {}
