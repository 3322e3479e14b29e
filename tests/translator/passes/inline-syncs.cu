// A function with a barrier moves into the kernel, and any other stays a function.
__device__ int after_barrier(int x) {
  __syncthreads();
  return x;
}
__global__ void barrier_in_callee(int* out) { *out = after_barrier(1); }

__device__ int negated(int x) { return -x; }
__global__ void keeps_callee_without_barrier(int* out) {
  __syncthreads();
  *out = negated(1);
}
