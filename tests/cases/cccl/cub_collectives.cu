// CUB's reductions and scans, for whole and partial warps and an operator that does not commute.
// slow: specialized intel
#include "../check.h"
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

constexpr int kResults = 8;

struct FirstNonZero {
  __host__ __device__ int operator()(int a, int b) const { return a ? a : b; }
};

template <int kThreads> __global__ void collect(const int* in, int* out) {
  using Reduce = cub::BlockReduce<int, kThreads>;
  using Scan = cub::BlockScan<int, kThreads>;
  __shared__ union {
    typename Reduce::TempStorage reduce;
    typename Scan::TempStorage scan;
  } storage;
  __shared__ cub::WarpReduce<int, 8>::TempStorage reduce_octet[kThreads / 8];
  __shared__ cub::WarpScan<int, 8>::TempStorage scan_octet[kThreads / 8];
  const int t = threadIdx.x, value = in[t];
  int* results = out + kResults * t;

  const int sum = Reduce(storage.reduce).Sum(value, kThreads - 3);
  __syncthreads();
  const int first = Reduce(storage.reduce).Reduce(t > 33 ? value : 0, FirstNonZero());
  __syncthreads();
  results[0] = t == 0 ? sum * 1000 + first : 0;
  int pair[2] = {value, 1};
  Scan(storage.scan).ExclusiveSum(pair, pair, results[1]);
  __syncthreads();
  results[2] = pair[0], results[3] = pair[1];
  Scan(storage.scan).InclusiveScan(t > 33 ? value : 0, results[4], FirstNonZero());
  const int octet = cub::WarpReduce<int, 8>(reduce_octet[t / 8]).Sum(value);
  results[5] = t % 8 == 0 ? octet : 0;
  cub::WarpScan<int, 8>(scan_octet[t / 8]).ExclusiveSum(value, results[6], results[7]);
}

template <int kThreads> void check() {
  const auto in = sample<int>(kThreads, 1, 99);
  const auto sum = [&](int first, int end) {
    int total = 0;
    for (int i = first; i < end; ++i) total += in[i];
    return total;
  };
  std::vector<int> want;
  for (int t = 0; t < kThreads; ++t) {
    const int octet = t / 8 * 8;
    want.insert(want.end(),
                {t == 0 ? sum(0, kThreads - 3) * 1000 + in[34] : 0, sum(0, kThreads) + kThreads,
                 sum(0, t) + t, sum(0, t + 1) + t, t > 33 ? in[34] : 0,
                 t == octet ? sum(t, t + 8) : 0, sum(octet, t), sum(octet, octet + 8)});
  }
  int* out = device_array<int>(want.size());
  collect<kThreads><<<1, kThreads>>>(upload(in), out);
  CHECK_ALL(download(out, want.size()), want);
}

int main() {
  check<128>();
  check<72>();
  puts("PASS");
}
