// flags: -arch=sm_80
// libcu++ on an architecture with mbarrier and cp.async: atomics of every size, a barrier that
// waits for a copy, and the standard library's types.
#include "../check.h"
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/optional>
#include <cuda/std/tuple>
#include <cuda_awbarrier_primitives.h>

constexpr int kThreads = 64;

template <class T> using Atomic = cuda::atomic_ref<T, cuda::thread_scope_device>;

struct Totals {
  cuda::atomic<unsigned char, cuda::thread_scope_device> bytes[2];
  cuda::atomic<short, cuda::thread_scope_device> half_word;
  int highest;
  float sum;
  unsigned long long bits;
};

__global__ void update(Totals* totals) {
  totals->bytes[threadIdx.x % 2] += 1 + threadIdx.x % 2;
  totals->half_word.fetch_sub(3, cuda::memory_order_relaxed);
  Atomic<int>(totals->highest).fetch_max(threadIdx.x * 7 % kThreads);
  Atomic<float>(totals->sum).fetch_add(0.5f);
  Atomic<unsigned long long>(totals->bits).fetch_or(1ull << threadIdx.x, cuda::memory_order_release);
}

__global__ void exchange(const int* in, int* out) {
  __shared__ int tile[kThreads];
  __shared__ cuda::barrier<cuda::thread_scope_block> copied;
  __shared__ __mbarrier_t changed;
  if (threadIdx.x == 0) {
    init(&copied, kThreads);
    __mbarrier_init(&changed, kThreads);
  }
  __syncthreads();
  cuda::memcpy_async(tile + threadIdx.x, in + threadIdx.x, cuda::aligned_size_t<4>(4), copied);
  copied.arrive_and_wait();
  tile[kThreads - 1 - threadIdx.x] += 1000;
  const __mbarrier_token_t token = __mbarrier_arrive(&changed);
  while (!__mbarrier_test_wait(&changed, token)) continue;
  out[threadIdx.x] = tile[threadIdx.x ^ 33];
}

__host__ __device__ int with_standard_types(int n) {
  namespace lib = cuda::std;
  const lib::array<int, 3> primes{2, 3, 5};
  const lib::optional<int> odd = n % 2 ? lib::optional<int>(n) : lib::nullopt;
  const auto [prime, height] = lib::make_tuple(primes[n % 3], 2.0f);
  const lib::complex<float> z(n, height);
  return prime + odd.value_or(-1) + int((z * z).real()) + lib::popcount(unsigned(n)) +
         lib::bit_ceil(unsigned(n));
}

__global__ void standard_types(int* out) { out[threadIdx.x] = with_standard_types(threadIdx.x); }

int main() {
  Totals* totals;
  CUDA_OK(cudaMallocManaged(&totals, sizeof *totals));
  new (totals) Totals{};
  update<<<1, kThreads>>>(totals);
  CUDA_OK(cudaDeviceSynchronize());
  CHECK(totals->bytes[0] == 32 && totals->bytes[1] == 64 && totals->half_word == -192);
  CHECK(totals->highest == 63 && totals->sum == 32 && totals->bits == ~0ull);

  const auto in = sample<int>(kThreads, -99, 99);
  std::vector<int> want(kThreads);
  int* out = device_array<int>(kThreads);
  exchange<<<1, kThreads>>>(upload(in), out);
  for (int t = 0; t < kThreads; ++t) want[t] = in[t ^ 33] + 1000;
  CHECK_ALL(download(out, kThreads), want);

  standard_types<<<1, kThreads>>>(out);
  for (int t = 0; t < kThreads; ++t) want[t] = with_standard_types(t);
  CHECK_ALL(download(out, kThreads), want);
  puts("PASS");
}
