// What is written loses `restrict` if threads talk to each other.
__global__ void across_barrier(int* __restrict__ out, const int* __restrict__ in) {
  *out = *in;
  __syncthreads();
}

__global__ void keeps_restrict(int* __restrict__ out, const int* __restrict__ in) { *out = *in; }
