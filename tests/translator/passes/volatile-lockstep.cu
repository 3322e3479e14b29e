// Lanes meet around volatile accesses to shared memory.
__global__ void volatile_tail() {
  __shared__ volatile int sums[64];
  sums[threadIdx.x] += sums[threadIdx.x + 32];
}

__global__ void keeps_plain_accesses() {
  __shared__ int sums[64];
  sums[threadIdx.x] += sums[threadIdx.x + 32];
}
