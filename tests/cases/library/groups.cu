// Reductions, scans, partitions and the groups whose members are known only at run time.
#include "../check.h"
#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

constexpr int kThreads = 64, kResults = 6;

struct Best {
  double value;
  short index;
};

__global__ void over_tiles(const int* in, int* out) {
  const auto block = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(block);
  const cg::thread_block_tile<8> octet = cg::tiled_partition<8>(warp);
  const int rank = cg::this_grid().thread_rank(), value = in[rank];
  int* results = out + kResults * rank;
  results[0] = cg::reduce(warp, value, cg::plus<int>());
  results[1] = cg::reduce(octet, float(value), cg::less<float>());
  results[2] = cg::inclusive_scan(octet, value);
  results[3] = cg::exclusive_scan(warp, value, cg::plus<int>());
  results[4] = cg::reduce(warp, Best{double(value), short(rank)}, [](Best a, Best b) {
                 return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
               }).index;
  results[5] = octet.meta_group_rank() * 100 + octet.meta_group_size() * 10 + octet.all(value > -8);
}

__global__ void over_partitions(const int* in, int* out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int value = in[threadIdx.x];
  int* results = out + kResults * threadIdx.x;
  const cg::coalesced_group same_sign = cg::binary_partition(warp, value < 0);
  results[0] = cg::reduce(same_sign, value, cg::plus<int>());
  results[1] = same_sign.thread_rank() * 100 + same_sign.size();
  results[2] = same_sign.shfl_down(value, 1);
  results[3] = same_sign.ballot(value % 2);
  results[4] = cg::labeled_partition(warp, value & 3).size();
  results[5] = cg::inclusive_scan(same_sign, value);
}

// How the hardware groups the threads is its own affair, but each must get a slot to itself.
__global__ void claim_slots(const int* in, int* count, int* slots) {
  if (in[threadIdx.x] <= 0) return;
  const auto together = cg::coalesced_threads();
  int first = 0;
  if (together.thread_rank() == 0) first = atomicAdd(count, together.size());
  slots[together.shfl(first, 0) + together.thread_rank()] = in[threadIdx.x];
}

__device__ int sum_over(cg::thread_group group, int* scratch, int value) {
  const int rank = group.thread_rank();
  for (int gap = group.size() / 2; gap > 0; gap /= 2) {
    scratch[rank] = value;
    group.sync();
    if (rank < gap) value += scratch[rank + gap];
    cg::sync(group);
  }
  return value;
}

__global__ void over_any_group(const int* in, int* out) {
  __shared__ int scratch[kThreads];
  const cg::thread_block block = cg::this_thread_block();
  const int whole = sum_over(block, scratch, in[threadIdx.x]);
  const cg::thread_group part = cg::tiled_partition(block, 16);
  const int partial = sum_over(part, scratch + threadIdx.x / 16 * 16, in[threadIdx.x]);
  if (block.thread_rank() == 0) out[0] = whole;
  if (part.thread_rank() == 0) out[1 + threadIdx.x / 16] = partial;
}

int sum(const std::vector<int>& in, int first, int end) {
  int total = 0;
  for (int i = first; i < end; ++i) total += in[i];
  return total;
}

std::vector<int> want_of_tiles(const std::vector<int>& in) {
  std::vector<int> want;
  for (int t = 0; t < kThreads; ++t) {
    const int warp = t / 32 * 32, octet = t / 8 * 8;
    const int least = *std::min_element(&in[octet], &in[octet] + 8);
    const int best = std::max_element(&in[warp], &in[warp] + 32) - in.data();
    want.insert(want.end(), {sum(in, warp, warp + 32), least, sum(in, octet, t + 1),
                             sum(in, warp, t), best, t % 32 / 8 * 100 + 40 + (least > -8)});
  }
  return want;
}

std::vector<int> want_of_partitions(const std::vector<int>& in) {
  std::vector<int> want;
  for (int t = 0; t < kThreads; ++t) {
    std::vector<int> members;
    int rank = 0, odd = 0, same_label = 0;
    for (int i = t / 32 * 32; i < t / 32 * 32 + 32; ++i) {
      same_label += (in[i] & 3) == (in[t] & 3);
      if ((in[i] < 0) != (in[t] < 0)) continue;
      rank += i < t;
      odd |= (in[i] & 1) << members.size();
      members.push_back(in[i]);
    }
    const int size = members.size();
    want.insert(want.end(),
                {sum(members, 0, size), rank * 100 + size, members[std::min(rank + 1, size - 1)],
                 odd, same_label, sum(members, 0, rank + 1)});
  }
  return want;
}

int main() {
  auto in = sample<int>(kThreads, -9, 9);
  int *device_in = upload(in), *out = device_array<int>(kResults * kThreads);
  over_tiles<<<1, dim3(16, 4)>>>(device_in, out);
  CHECK_ALL(download(out, kResults * kThreads), want_of_tiles(in));
  over_partitions<<<1, kThreads>>>(device_in, out);
  CHECK_ALL(download(out, kResults * kThreads), want_of_partitions(in));
  over_any_group<<<1, kThreads>>>(device_in, out);
  CHECK_ALL(download(out, 5), (std::vector<int>{sum(in, 0, 64), sum(in, 0, 16), sum(in, 16, 32),
                                                sum(in, 32, 48), sum(in, 48, 64)}));

  int* count = device_array<int>(1, 0);
  claim_slots<<<1, kThreads>>>(device_in, count, out);
  auto slots = download(out, download(count, 1)[0]);
  std::sort(slots.begin(), slots.end());
  std::sort(in.begin(), in.end());
  CHECK_ALL(slots, std::vector<int>(std::upper_bound(in.begin(), in.end(), 0), in.end()));
  puts("PASS");
}
