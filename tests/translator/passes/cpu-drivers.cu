// A shared scalar is kept shared, and a loop with a barrier does not end in a branch.
__global__ void shared_scalar(int* out) {
  __shared__ int cell;
  if (threadIdx.x == 0) cell = 1;
  __syncthreads();
  out[threadIdx.x] = cell;
}

__global__ void loop_ends_in_branch(int* out, int n) {
  while (n-- > 0) {
    __syncthreads();
    if (threadIdx.x == 0) *out = n;
  }
}

__global__ void keeps_straight_code(int* out) {
  __syncthreads();
  out[threadIdx.x] = 1;
}
