// Of the conditions that part whole wavefronts, those that decide about barriers are marked.
__global__ void halves_meet_apart(int* out) {
  if (threadIdx.x < 128) {
    __syncthreads();
    if (threadIdx.x < 64) out[threadIdx.x] = 1;
  } else {
    __syncthreads();
  }
}

__global__ void keeps_warps_without_barriers(int* out) {
  if (threadIdx.x < 32)
    __syncwarp();
  else
    __syncwarp();
}
