// The built-ins of sm_90 for clusters of blocks. No launch can ask for a cluster, and CUDA then
// makes each block a cluster of its own.
#pragma once

#include <cuport/device/atomic.h>
#include <cuport/device/memory.h>
#include <cuport/device/thread_index.h>
#include <cuport/device/warp.h>

#if __CUDA_ARCH_LIST__ >= 900
__device__ inline unsigned __clusterDimIsSpecified() { return 0; }
__device__ inline dim3 __clusterDim() { return dim3(1, 1, 1); }
__device__ inline dim3 __clusterRelativeBlockIdx() { return dim3(0, 0, 0); }
__device__ inline dim3 __clusterGridDimInClusters() {
  return dim3(gridDim.x, gridDim.y, gridDim.z);
}
__device__ inline dim3 __clusterIdx() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
__device__ inline unsigned __clusterRelativeBlockRank() { return 0; }
__device__ inline unsigned __clusterSizeInBlocks() { return 1; }

__device__ inline unsigned __isCtaShared(const void* address) { return __isShared(address); }
__device__ inline unsigned __isClusterShared(const void* address) { return __isShared(address); }
__device__ inline unsigned __cluster_query_shared_rank(const void*) { return 0; }
__device__ inline void* __cluster_map_shared_rank(const void* address, unsigned /*rank*/) {
  return (void*)address;
}

// Every thread that arrives must wait later, so waiting can do the work of both.
__device__ inline void __cluster_barrier_arrive() {}
__device__ inline void __cluster_barrier_arrive_relaxed() {}
__device__ inline void __cluster_barrier_wait() { __syncthreads(); }
__device__ inline void __threadfence_cluster() { __threadfence_block(); }
#endif
