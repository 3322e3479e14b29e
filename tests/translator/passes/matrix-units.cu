// Only the form for AMD keeps the statement for the matrix units.
__global__ void product(double* x) {
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%0}, {%1}, {%0, %1};"
      : "+d"(x[threadIdx.x]), "+d"(x[threadIdx.x + 32]));
}

__global__ void keeps_shuffle(int* x) { x[threadIdx.x] = __shfl_sync(~0u, x[threadIdx.x], 0); }
