// flags: -arch=sm_90
// Tiles of several warps, collectives that update an atomic, and a block as its own cluster.
#include "../check.h"
#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/atomic>

namespace cg = cooperative_groups;

constexpr int kThreads = 256, kResults = 7;

// The tiles go round different numbers of times, so no barrier of the whole block would do.
__global__ void over_wide_tiles(const int* in, int* out) {
  __shared__ int staged[kThreads];
  const auto half = cg::tiled_partition<128>(cg::this_thread_block());
  const auto quarter = cg::tiled_partition<64>(half);
  const int rank = cg::this_cluster().thread_rank(), first = rank - quarter.thread_rank();
  const int value = in[rank];
  int* results = out + kResults * rank;
  results[0] = 0;
  for (unsigned round = 0; round <= quarter.meta_group_rank(); ++round)
    results[0] += cg::reduce(quarter, value, cg::plus<int>());
  results[1] = cg::inclusive_scan(half, double(value), cg::greater<double>());
  results[2] = cg::exclusive_scan(half, value);
  results[3] = half.shfl(value, 77);
  results[4] = quarter.any(value == 99) * 10 + quarter.all(value > -99);
  results[5] = cg::invoke_one_broadcast(quarter, [&] { return 1 + half.meta_group_rank(); });
  cg::memcpy_async(quarter, staged + first, in + first, 64 * sizeof(int));
  cg::wait(quarter);
  results[6] = staged[first + 63 - quarter.thread_rank()];
}

// Each thread claims `in` slots, and marks them.
__global__ void claim_ranges(const int* in, int* totals, int* marks) {
  using Atomic = cuda::atomic_ref<int, cuda::thread_scope_device>;
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int count = in[threadIdx.x] & 3;
  const int start = cg::exclusive_scan_update(warp, Atomic(totals[0]), count);
  for (int i = 0; i < count; ++i) marks[start + i] += 1;
  cg::reduce_update_async(warp, Atomic(totals[1]), in[threadIdx.x], cg::greater<int>());
  if (warp.meta_group_rank() == 0) cg::reduce_store_async(warp, totals + 2, 1, cg::plus<int>());
}

std::vector<int> want_of_tiles(const std::vector<int>& in) {
  const auto sum = [&](int first, int end) {
    int total = 0;
    for (int i = first; i < end; ++i) total += in[i];
    return total;
  };
  std::vector<int> want;
  for (int t = 0; t < kThreads; ++t) {
    const int half = t / 128 * 128, quarter = t / 64 * 64;
    const auto [least, most] = std::minmax_element(&in[quarter], &in[quarter] + 64);
    want.insert(want.end(), {sum(quarter, quarter + 64) * (1 + t / 64 % 2),
                             *std::max_element(&in[half], &in[t] + 1), sum(half, t), in[half + 77],
                             (*most == 99) * 10 + (*least > -99), 1 + t / 128,
                             in[quarter + 63 - t % 64]});
  }
  return want;
}

int main() {
  auto in = sample<int>(kThreads, -98, 98);
  in[100] = 99, in[130] = -99;
  int *device_in = upload(in), *out = device_array<int>(kResults * kThreads);
  over_wide_tiles<<<1, dim3(64, 4)>>>(device_in, out);
  CHECK_ALL(download(out, kResults * kThreads), want_of_tiles(in));

  int claimed = 0;
  for (const int value : in) claimed += value & 3;
  int *totals = device_array<int>(3, 0), *marks = device_array<int>(claimed, 0);
  claim_ranges<<<1, kThreads>>>(device_in, totals, marks);
  CHECK_ALL(download(totals, 3), (std::vector<int>{claimed, 99, 32}));
  CHECK_ALL(download(marks, claimed), std::vector<int>(claimed, 1));
  puts("PASS");
}
