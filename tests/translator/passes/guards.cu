// Any test of the thread's index but an upper bound is hidden from Intel's runtime.
__global__ void lower_bound(int* out, unsigned n) {
  if (threadIdx.x > n) *out = 1;
}

__global__ void keeps_upper_bound(int* out, unsigned n) {
  if (threadIdx.x < n) *out = 1;
}
