// Lanes meet between a store and a neighbour's load.
__global__ void reads_neighbour(int* out) {
  __shared__ int cells[32];
  cells[threadIdx.x] = 1;
  out[threadIdx.x] = cells[threadIdx.x ^ 1];
}

__global__ void keeps_own_cell(int* out) {
  __shared__ int cells[32];
  cells[threadIdx.x] = 1;
  out[threadIdx.x] = cells[threadIdx.x];
}
