// Kernels that go wrong or leave their results open, one for each first argument.
#include <string>

__global__ void store_at(int* base, long long index) {
  if (threadIdx.x == 3 && blockIdx.x == 1) base[index] = 1;
}

__global__ void cross_purposes(int* out) {
  if (threadIdx.x < 16) out[0] = __shfl_sync(0xFFFFFFFF, 1, 0); // The line of the shuffle.
  __syncthreads();
}

__global__ void wait_for_nobody(volatile int* flag) {
  while (*flag == 0) continue;
}

#ifdef WITH_PTX
__global__ void in_ptx(int* out) { asm("mov.u32 %0, %%pm0;" : "=r"(*out)); }
#endif

__global__ void lose_updates(int* out) { *out = *out + 1; }

__global__ void last_store_wins(int* out) { *out = blockIdx.x; }

__global__ void read_unwritten(int* out) {
  __shared__ int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x + 1];
}

// With other values in shared memory, this one never ends.
__global__ void count_unwritten(int* out) {
  __shared__ unsigned long long rounds;
  unsigned hash = 1;
  for (unsigned long long i = 0; i < rounds; ++i) hash = hash * hash + 3;
  out[threadIdx.x] = hash;
}

__global__ void number(int* out) { out[threadIdx.x] = 7 * threadIdx.x; }

int main(int, char** argv) {
  const std::string what = argv[1];
  int* out;
  cudaMalloc(&out, 4 << 20);
  cudaMemset(out, 0, 4 << 20);
  if (what == "null") store_at<<<2, 8>>>(nullptr, 4);
  if (what == "beyond") store_at<<<2, 8>>>(out, (1 << 20) + 24576);
  if (what == "masks") cross_purposes<<<1, 32>>>(out);
  if (what == "spin") wait_for_nobody<<<1, 1>>>(out);
#ifdef WITH_PTX
  if (what == "ptx") in_ptx<<<1, 1>>>(out);
#endif
  if (what == "updates") lose_updates<<<1, 32>>>(out);
  if (what == "stores") last_store_wins<<<5, 1>>>(out);
  if (what == "unwritten") read_unwritten<<<1, 32>>>(out);
  if (what == "endless") count_unwritten<<<1, 1>>>(out);
  number<<<1, 8>>>(out);
  int got = 0;
  const cudaError_t error = cudaMemcpy(&got, out + 6, sizeof got, cudaMemcpyDeviceToHost);
  printf("%s, %d\n", cudaGetErrorName(error), error == cudaSuccess ? got : 0);
  fflush(stdout);
  if (what == "host") *(volatile int*)nullptr = 1;
}
