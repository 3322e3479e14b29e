// A kernel's first condition turns away just the threads that fail it, whatever its shape.
#include "../check.h"

template <int kShape> __host__ __device__ bool passes(unsigned block, unsigned thread, int n) {
  const int falling = n - block - thread + 3;
  if (kShape == 0) return falling <= n - 2 && falling >= 1;
  if (kShape == 1) return block == n % 3 && thread == n - 1;
  if (kShape == 2) return falling == 2;
  return thread - 2 < unsigned(n);
}

template <int kShape> __global__ void mark(int* marks, int n) {
  if (!passes<kShape>(blockIdx.x, threadIdx.x, n)) return;
  marks[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void mark_last(int* marks) {
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == blockDim.x - 1) *marks = threadIdx.x;
}

template <int kShape> void check(int n) {
  int* marks = device_array<int>(3 * 20, 0);
  mark<kShape><<<3, 20>>>(marks, n);
  std::vector<int> want(3 * 20);
  for (int i = 0; i < 3 * 20; ++i) want[i] = passes<kShape>(i / 20, i % 20, n);
  CHECK_ALL(download(marks, want.size()), want);
}

int main() {
  for (const int n : {4, 11, 30}) check<0>(n), check<1>(n), check<2>(n), check<3>(n);
  int* last = device_array<int>(1);
  mark_last<<<100, 1024>>>(last);
  CHECK_EQ(download(last, 1)[0], 1023);
  puts("PASS");
}
