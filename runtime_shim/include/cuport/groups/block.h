// The groups that a launch defines: its grid, its blocks and their clusters.
#pragma once

#include <cuport/device_services.h>

namespace __cuport {
__device__ inline CuportGridBarrier* grid_barrier() {
  static CuportGridBarrier barrier;
  return &barrier;
}
} // namespace __cuport

namespace cooperative_groups {

class thread_block {
public:
  struct arrival_token {};

  static __device__ void sync() { return __syncthreads(); }
  // Every thread that arrives must wait later, so waiting can do the work of both.
  static __device__ arrival_token barrier_arrive() { return arrival_token(); }
  static __device__ void barrier_wait(arrival_token&&) { return __syncthreads(); }

  static __device__ unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static __device__ unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static __device__ dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static __device__ dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static __device__ dim3 group_dim() { return dim_threads(); }
};

// Room that CUDA needs for tiles of several warps. Ours bring their own.
template <unsigned kLargestBlock = 1024> struct block_tile_memory {};

__device__ inline thread_block this_thread_block() { return thread_block(); }
template <unsigned kLargestBlock>
__device__ thread_block this_thread_block(block_tile_memory<kLargestBlock>&) {
  return thread_block();
}

#if __CUDA_ARCH_LIST__ >= 900
// Each block is a cluster of its own: see cuport/device/cluster.h.
class cluster_group : thread_block {
public:
  using thread_block::arrival_token;
  using thread_block::barrier_arrive;
  using thread_block::barrier_wait;
  using thread_block::dim_threads;
  using thread_block::num_threads;
  using thread_block::size;
  using thread_block::sync;
  using thread_block::thread_index;
  using thread_block::thread_rank;

  static __device__ unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __device__ unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __device__ dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __device__ dim3 dim_blocks() { return __clusterDim(); }
  static __device__ unsigned query_shared_rank(const void* address) {
    return __cluster_query_shared_rank(address);
  }
  template <class T> static __device__ T* map_shared_rank(T* address, int rank) {
    return (T*)__cluster_map_shared_rank(address, rank);
  }
};

__device__ inline cluster_group this_cluster() { return cluster_group(); }
#endif

class grid_group {
public:
  // The blocks' shares add up to one step of the top byte, and no fewer of them reach it.
  static __device__ void sync() {
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      unsigned* arrivals = &__cuport::grid_barrier()->arrivals;
      const unsigned share = block_rank() == 0 ? (1U << 24) + 1 - (unsigned)num_blocks() : 1;
      __threadfence();
      const unsigned round = atomicAdd(arrivals, share) >> 24;
      // Here its load costs no time of its own.
      if (!is_valid()) {
        __cuport_stop("cuport: a kernel called grid.sync(), and its grid is "
                      "too large for all its blocks to run at once\n");
      }
      while (*(volatile unsigned*)arrivals >> 24 == round) continue;
      __threadfence();
    }
    __syncthreads();
  }
  // As for a block, waiting does the work of both.
  struct arrival_token {};
  static __device__ arrival_token barrier_arrive() { return arrival_token(); }
  static __device__ void barrier_wait(arrival_token&&) { return sync(); }
  // Whether it can be synchronised.
  static __device__ bool is_valid() { return !__cuport::grid_barrier()->is_too_large; }

  static __device__ unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __device__ unsigned long long num_blocks() {
    return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
  }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  static __device__ unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
  static __device__ unsigned long long size() { return num_threads(); }
  static __device__ dim3 block_index() { return thread_block::group_index(); }
  static __device__ dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  static __device__ dim3 group_dim() { return dim_blocks(); }
  static __device__ dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static __device__ dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
#if __CUDA_ARCH_LIST__ >= 900
  static __device__ unsigned long long cluster_rank() { return block_rank(); }
  static __device__ unsigned long long num_clusters() { return num_blocks(); }
  static __device__ dim3 cluster_index() { return block_index(); }
  static __device__ dim3 dim_clusters() { return dim_blocks(); }
#endif
};

__device__ inline grid_group this_grid() { return grid_group(); }

} // namespace cooperative_groups
