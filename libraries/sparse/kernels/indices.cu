#include "libraries/sparse/kernels/device.cuh"

namespace cuport::sparse {
namespace {

constexpr int kItems = kRun<int>, kKeys = kTile<int>;

__device__ int saturated_sum(int a, int b) {
  return (int)min((unsigned)a + (unsigned)b, (unsigned)kSaturated);
}

// The sum of the values of the threads before this one. `sums` is left with the inclusive sums.
__device__ int sum_before(int value, int* sums) {
  const int t = threadIdx.x;
  sums[t] = value;
  __syncthreads();
  for (int distance = 1; distance < kThreads; distance *= 2) {
    if (t >= distance) value = saturated_sum(value, sums[t - distance]);
    __syncthreads();
    sums[t] = value;
    __syncthreads();
  }
  return t == 0 ? 0 : sums[t - 1];
}

__device__ int digit_of(int key, int shift) { return (key >> shift) & (kDigits - 1); }

} // namespace

__global__ void recode(const int* from, Coding from_coding, const int* order, int* to,
                       Coding to_coding, long count) {
  const long k = thread_number();
  if (k >= count) return;
  const long source = order ? order[k] : k;
  set_index(to, to_coding, k, from ? index_at(from, from_coding, source) : (int)source);
}

__global__ void expand_offsets(const int* offsets, Coding from_coding, int lines, int* entry_lines,
                               Coding to_coding, int count) {
  const long k = thread_number();
  if (k < count)
    set_index(entry_lines, to_coding, k, last_within(offsets, from_coding, lines - 1, k, 0));
}

__global__ void compress_lines(const int* entry_lines, Coding from_coding, int count, int* offsets,
                               Coding to_coding, int lines) {
  const long line = thread_number();
  if (line > lines) return;
  const bool has_earlier = count > 0 && index_at(entry_lines, from_coding, 0) < line;
  set_index(offsets, to_coding, line,
            has_earlier ? last_within(entry_lines, from_coding, count - 1, line - 1, 0) + 1 : 0);
}

__global__ void scan_tiles(int* values, long count, int* totals) {
  __shared__ int tile[kKeys], sums[kThreads];
  const int t = threadIdx.x;
  const long first = (long)blockIdx.x * kKeys;
  for (int i = t; i < kKeys; i += kThreads) tile[i] = first + i < count ? values[first + i] : 0;
  __syncthreads();
  int own[kItems], sum = 0;
#pragma unroll
  for (int i = 0; i < kItems; ++i) {
    own[i] = sum;
    sum = saturated_sum(sum, tile[t * kItems + i]);
  }
  const int before = sum_before(sum, sums);
#pragma unroll
  for (int i = 0; i < kItems; ++i) tile[t * kItems + i] = saturated_sum(before, own[i]);
  __syncthreads();
  for (int i = t; i < kKeys && first + i <= count; i += kThreads) values[first + i] = tile[i];
  if (t == 0) totals[blockIdx.x] = sums[kThreads - 1];
}

__global__ void add_totals(int* values, long count, const int* totals) {
  const long k = thread_number();
  if (k <= count) values[k] = saturated_sum(values[k], totals[k / kKeys]);
}

__global__ void count_digits(const int* keys, int count, int shift, int* counts) {
  __shared__ int found[kDigits];
  const int t = threadIdx.x;
  if (t < kDigits) found[t] = 0;
  __syncthreads();
  const long first = (long)blockIdx.x * kKeys;
  for (int i = t; i < kKeys && first + i < count; i += kThreads)
    atomicAdd(&found[digit_of(keys[first + i], shift)], 1);
  __syncthreads();
  if (t < kDigits) counts[t * gridDim.x + blockIdx.x] = found[t];
}

// The tile is sorted in shared memory first, so that the stores of each digit lie side by side.
__global__ void place_by_digit(const int* keys, const int* payload, int count, int shift,
                               const int* starts, int* sorted_keys, int* sorted_payload) {
  __shared__ int tile[kKeys], sums[kThreads];
  __shared__ unsigned short places[kDigits * kThreads], sources[kKeys];
  const int t = threadIdx.x, first = blockIdx.x * kKeys, size = min(kKeys, count - first);
  for (int i = t; i < size; i += kThreads) tile[i] = keys[first + i];
  __syncthreads();

  // A run has fewer than 16 keys, so four bits count those of each digit.
  unsigned long counts = 0;
  int ranks[kItems];
#pragma unroll
  for (int i = 0; i < kItems; ++i) {
    const int bit = t * kItems + i < size ? 4 * digit_of(tile[t * kItems + i], shift) : -1;
    ranks[i] = bit < 0 ? 0 : (int)(counts >> bit) & 15;
    if (bit >= 0) counts += 1ul << bit;
  }
  for (int digit = 0; digit < kDigits; ++digit)
    places[digit * kThreads + t] = (counts >> 4 * digit) & 15;
  __syncthreads();

  int own[kDigits], sum = 0;
#pragma unroll
  for (int i = 0; i < kDigits; ++i) {
    own[i] = sum;
    sum += places[t * kDigits + i];
  }
  const int before = sum_before(sum, sums);
#pragma unroll
  for (int i = 0; i < kDigits; ++i) places[t * kDigits + i] = before + own[i];
  __syncthreads();

#pragma unroll
  for (int i = 0; i < kItems; ++i) {
    const int k = t * kItems + i;
    if (k < size) sources[places[digit_of(tile[k], shift) * kThreads + t] + ranks[i]] = k;
  }
  __syncthreads();

  for (int i = t; i < size; i += kThreads) {
    const int k = sources[i], digit = digit_of(tile[k], shift);
    const int target = starts[digit * gridDim.x + blockIdx.x] + i - places[digit * kThreads];
    sorted_keys[target] = tile[k];
    sorted_payload[target] = payload ? payload[first + k] : first + k;
  }
}

// A search of all the rows would wait for memory some twenty times, and this waits about twice.
__global__ void cut_path(const int* offsets, Coding coding, int rows, int stretch, int part,
                         int cuts, int* cut_rows) {
  if (thread_number() * stretch >= rows) return;
  int row = thread_number() * stretch;
  const int end = min((long)row + stretch, (long)rows);
  // The first cut that does not lie before the row.
  const auto cut_from = [&](int later) {
    const unsigned start = (unsigned)index_at(offsets, coding, later) + later;
    return later == 0 ? 0 : (int)min((start - 1) / part + 1, (unsigned)cuts);
  };
  int cut = cut_from(row);
  for (const int end_cut = cut_from(end); cut < end_cut;) {
    row += last_within(offsets + ((long)row << coding.shift), coding, end - 1 - row,
                       (long)cut * part - row, 1);
    const int next = cut_from(row + 1);
    do cut_rows[cut] = row;
    while (++cut < next);
  }
  for (; end == rows && cut < cuts; ++cut) cut_rows[cut] = rows;
}

} // namespace cuport::sparse
