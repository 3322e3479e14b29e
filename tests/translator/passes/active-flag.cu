// Threads that leave early still go through barriers and warp operations.
__global__ void early_return(int* out, unsigned n) {
  if (threadIdx.x >= n) return;
  __syncthreads();
  out[threadIdx.x] = __syncthreads_count(1);
}

__global__ void keeps_uniform_return(unsigned n) {
  if (blockIdx.x >= n) return;
  __syncthreads();
}
