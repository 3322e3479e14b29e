// Threads that meet at different barriers need a state machine. Those that only skip one do not.
__global__ void two_barriers(int* out) {
  const bool is_first = threadIdx.x == 0;
  if (is_first) {
    __syncthreads();
    *out = 1;
  } else {
    __syncthreads();
  }
}

__global__ void keeps_one_barrier() {
  if (threadIdx.x == 0) return;
  __syncthreads();
}
