// flags: -arch=sm_70
// The __nv_atomic functions, which take a memory order and a scope.
#include "../check.h"

constexpr int kThreads = 128;

struct Totals {
  int sum, least;
  unsigned long long rest;
  long greatest;
  unsigned ored, anded, xored, swapped;
  float real;
  double less;
  unsigned short small;
};

__global__ void update(Totals* t) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  __nv_atomic_add(&t->sum, i, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_sub(&t->rest, 3ull, __NV_ATOMIC_ACQ_REL);
  __nv_atomic_min(&t->least, 5 - i, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_max(&t->greatest, i - 7l, __NV_ATOMIC_SEQ_CST);
  __nv_atomic_or(&t->ored, 1u << i % 8, __NV_ATOMIC_RELAXED);
  __nv_atomic_and(&t->anded, ~(1u << i % 4), __NV_ATOMIC_RELAXED);
  __nv_atomic_xor(&t->xored, i + 1u, __NV_ATOMIC_RELAXED);
  __nv_atomic_add(&t->real, 0.5f, __NV_ATOMIC_RELAXED);
  __nv_atomic_sub(&t->less, 0.25, __NV_ATOMIC_RELAXED);
  unsigned old = 0;
  while (!__nv_atomic_compare_exchange_n(&t->swapped, &old, old + 2, false, __NV_ATOMIC_ACQ_REL,
                                         __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE)) {
  }
}

struct alignas(4) Pair {
  short first, second;
};

__global__ void alone(Totals* t, Pair* pair, int** link, int* out) {
  out[0] = __nv_atomic_fetch_sub(&t->sum, 8, __NV_ATOMIC_ACQUIRE);
  out[1] = __nv_atomic_exchange_n(&t->sum, -4, __NV_ATOMIC_SEQ_CST);
  out[2] = __nv_atomic_load_n(&t->sum, __NV_ATOMIC_ACQUIRE);
  __nv_atomic_store_n(&t->small, (unsigned short)9, __NV_ATOMIC_RELEASE);
  unsigned short expected = 1, desired = 2;
  out[3] = __nv_atomic_compare_exchange(&t->small, &expected, &desired, false, __NV_ATOMIC_SEQ_CST,
                                        __NV_ATOMIC_SEQ_CST);
  out[4] = expected;

  Pair given = {6, 7}, other = {1, 2}, found;
  __nv_atomic_store(pair, &given, __NV_ATOMIC_RELAXED);
  __nv_atomic_exchange(pair, &other, &found, __NV_ATOMIC_RELAXED);
  out[5] = found.second;
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_load(pair, &found, __NV_ATOMIC_RELAXED);
  out[6] = found.second;

  int *last = out + 7, *loaded;
  __nv_atomic_store(link, &last, __NV_ATOMIC_RELEASE);
  __nv_atomic_load(link, &loaded, __NV_ATOMIC_ACQUIRE);
  *loaded = 11;
}

// The first warp waits for the second.
__global__ void hand_over(int* out) {
  __shared__ int message, is_ready;
  if (threadIdx.x == 0) is_ready = 0;
  __syncthreads();
  if (threadIdx.x == 32) {
    message = 42;
    __nv_atomic_store_n(&is_ready, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  } else if (threadIdx.x == 0) {
    while (!__nv_atomic_load_n(&is_ready, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK)) {
    }
    *out = message;
  }
}

int main() {
  Totals t = {0, 99, 1000, -99, 0, 0xFF, 0, 0, 0, 0, 0};
  Totals* totals = upload(std::vector<Totals>{t});
  update<<<2, kThreads / 2>>>(totals);
  CUDA_OK(cudaMemcpy(&t, totals, sizeof t, cudaMemcpyDeviceToHost));
  CHECK_EQ(t.sum, 8128);
  CHECK_EQ(t.rest, 1000 - 3 * kThreads);
  CHECK_EQ(t.least, -122);
  CHECK_EQ(t.greatest, 120);
  CHECK_EQ(t.ored, 0xFF);
  CHECK_EQ(t.anded, 0xF0);
  CHECK_EQ(t.xored, kThreads);
  CHECK_EQ(t.real, 64);
  CHECK_EQ(t.less, -32);
  CHECK_EQ(t.swapped, 2 * kThreads);

  std::vector<int> got(9), wanted = {8128, 8120, -4, 0, 9, 7, 2, 11, 42};
  int* out = device_array<int>(got.size());
  alone<<<1, 1>>>(totals, device_array<Pair>(1), device_array<int*>(1), out);
  hand_over<<<1, 64>>>(out + 8);
  CUDA_OK(cudaMemcpy(got.data(), out, got.size() * sizeof(int), cudaMemcpyDeviceToHost));
  CHECK_ALL(got, wanted);
  puts("PASS");
}
