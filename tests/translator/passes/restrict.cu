// What is written loses `restrict` if threads talk to each other, and nothing is gained by it.
__global__ void across_barrier(int* __restrict__ out, const int* __restrict__ in) {
  *out = *in;
  __syncthreads();
}

__global__ void keeps_restrict(int* __restrict__ out, const int* __restrict__ in) { *out = *in; }

__global__ void keeps_both(int* __restrict__ a, int* __restrict__ b) {
  *a = *b = 1;
  __syncthreads();
}

__global__ void may_wait(int* __restrict__ a, int* __restrict__ flag) { *a = atomicAdd(flag, 1); }

__device__ int data;
__global__ void owns_variable(int* __restrict__ out) { *out = data; }

// Another kernel may store `data` meanwhile.
__global__ void reads_after_fence(int* __restrict__ out) {
  __threadfence();
  *out = data;
}
