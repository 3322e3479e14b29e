// Shared variables move to the kernel, and the module's become parameters.
__device__ int total;
__device__ void add_to_total() {
  __shared__ int part;
  total += part;
}
__global__ void variables_in_callee() { add_to_total(); }

__global__ void keeps_locals(int* out) {
  int own = 1;
  *out = own;
}
