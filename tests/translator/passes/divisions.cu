// AMD's compiler may see that both operands start with many equal bits.
__global__ void ring(unsigned* out) { *out = (threadIdx.x - 1) % blockDim.x; }

__global__ void least_over_minus_one(int* out, short a, short b) { *out = a / b; }

__global__ void widened(unsigned long long* out, int n) { *out /= n; }

__device__ int row_of(int index, int width) { return index / width; }

__global__ void keeps_indices(int* out, int width, size_t bytes) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[row_of(i, width + 2)] = i % out[0] + i / 3 + threadIdx.x / blockDim.y + bytes / sizeof(int);
}
