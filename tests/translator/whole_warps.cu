// What AMD's form of each kernel may count on. Its name says which threads stay together: `waves`
// of 64, `own_waves` for warps of 32 at a barrier, `warps` at a warp operation, or none (`split`).
#define KERNEL(name, condition)                                                                    \
  __global__ void name(int* out, int n) {                                                          \
    const int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;                          \
    const unsigned u = blockIdx.x * blockDim.x + threadIdx.x;                                      \
    int moved = threadIdx.x;                                                                       \
    moved += n;                                                                                    \
    if (condition) {                                                                               \
      __syncthreads();                                                                             \
      out[u] = 1;                                                                                  \
    } else {                                                                                       \
      __syncthreads();                                                                             \
      out[u] = moved;                                                                              \
    }                                                                                              \
  }

__device__ int warp_index() { return threadIdx.x / warpSize; }

KERNEL(waves_bound, t < 128)
KERNEL(waves_last_thread, t <= 63)
KERNEL(waves_mirrored, 191 < t)
KERNEL(waves_row, threadIdx.y == n)
KERNEL(waves_quotient, u / 128 % 2 == n)
KERNEL(waves_shift, (i >> 6) < n)
KERNEL(waves_bit, t & 64)
KERNEL(waves_flat_index, (threadIdx.y * blockDim.x + threadIdx.x) / 64 == 1)
KERNEL(waves_product, t >= n * 64)
KERNEL(own_waves_first, t < 32)
KERNEL(own_waves_function, warp_index() == 0)
KERNEL(own_waves_bit, t & 32)
KERNEL(own_waves_remainder, t % 64 >= 32)
KERNEL(own_waves_vote, __any_sync(~0u, out[u]))
KERNEL(own_waves_broadcast, __shfl_sync(~0u, out[u], 0))
KERNEL(split_bound, t < 100)
KERNEL(split_inclusive_bound, t <= 128)
KERNEL(split_equal, t == 64)
KERNEL(split_argument, t < n)
KERNEL(split_offset, t + 1 < 128)
KERNEL(split_changed, moved < 128)
KERNEL(split_reversed, 128 - t < 64)
KERNEL(split_negative_quotient, (t - 128) / 64 == 0)
KERNEL(split_small_shift, (t >> 4) == 1)
KERNEL(split_half_of_block, t < blockDim.x / 2)
KERNEL(split_narrow_broadcast, __shfl_sync(~0u, out[u], 0, 16))

__global__ void warps_shuffle_in_both_arms(int* out) {
  out[threadIdx.x] = warp_index() % 2 ? __shfl_sync(~0u, out[0], 1) : __shfl_xor_sync(~0u, 1, 1);
}

__global__ void split_inside_whole_arm(int* out) {
  if (threadIdx.x < 128) {
    if (threadIdx.x % 2) __syncthreads();
    out[threadIdx.x] = 1;
  } else {
    __syncthreads();
  }
}
