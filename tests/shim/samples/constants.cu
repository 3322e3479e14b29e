// In the kernels whose names start with "same", threads mostly read constants at one address.
__constant__ int taps[64];

__device__ int tap(int index) { return taps[index]; }
__device__ int lane() { return threadIdx.x % 32; }
__device__ void find_lane(int* to) { *to = threadIdx.x % 32; }

__global__ void same_in_loop(int* out, int count) {
  for (int i = 0; i < count; ++i) out[threadIdx.x] += out[threadIdx.x + i] * tap(i);
}
__global__ void same_by_block(int* out) { out[threadIdx.x] = taps[blockIdx.x + out[0]]; }
__global__ void same_without_any(int* out) { out[threadIdx.x] = 1; }
__global__ void same_mostly(int* out) { out[0] = taps[0] + taps[1] + taps[2] + taps[3] + taps[lane()]; }

__global__ void apart_by_data(int* out) {
  int index = 0;
  for (int i = 0; i < 4; ++i) {
    out[i] = tap(index);
    index = out[threadIdx.x];
  }
}
__global__ void apart_by_result(int* out) { out[0] = *(taps + lane()); }
__global__ void apart_through_pointer(int* out) {
  int index = 0;
  find_lane(&index);
  out[0] = taps[index];
}
__global__ void apart_in_table(int* out) {
  static const int squares[4] = {0, 1, 4, 9};
  out[0] = squares[threadIdx.x % 4];
}
