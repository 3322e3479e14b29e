#ifndef __NV_CL_C_VERSION
#pragma clang fp contract(fast)
#endif

uint shift_right_uint(uint value, uint count);

// PoCL loses a __local variable whose address its optimiser has copied into a static function.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define static
#endif

enum { kBits = 4 };
enum { kDigits = 1 << kBits };
// Keys for a thread. An odd number keeps the threads in different banks.
enum { kEach = 15 };
enum { kThreads = 128 };
enum { kTile = kThreads * kEach };

static int digit_of(uint key, int shift) {
  return shift_right_uint(key, (uint)shift) & (kDigits - 1);
}

// `counts` has a row for each digit and a column for each tile.
__kernel void count_digits(int length, int shift, __global const uint* keys, __global int* counts) {
  __local int tally[kDigits] __attribute__((aligned(16)));
  const int thread = get_local_id(0);
  if (thread < kDigits) tally[thread] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  #pragma unroll
  for (int i = 0; i < kEach; ++i) {
    const int index = (uint)get_group_id(0) * kTile + i * kThreads + thread;
    if (index < length) atomic_add(&tally[digit_of(keys[index], shift)], 1);
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (thread < kDigits) {
    counts[thread * (uint)get_num_groups(0) + (uint)get_group_id(0)] = tally[thread];
  }
}

// The sum of `value` over the threads before this one. All of the block must call it.
static int sum_before(int value, __local int* sums) {
  const int thread = get_local_id(0);
  int sum = value;
  for (int reach = 1; reach < kThreads; reach *= 2) {
    sums[thread] = sum;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    sum += thread >= reach ? sums[thread - reach] : 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  }
  return sum - value;
}

// Each block takes a digit, and replaces each tile's count by the sum of those before it.
__kernel void place_tiles(int tiles, __global int* counts, __global int* totals) {
  __local int sums[kThreads] __attribute__((aligned(16)));
  __global int* row = counts + (uint)get_group_id(0) * tiles;
  const int share = (tiles + kThreads - 1) / kThreads;
  const int first = (uint)get_local_id(0) * share;
  const int end = min(first + share, tiles);

  int own = 0;
  for (int tile = first; tile < end; ++tile) {
    own += row[tile];
  }
  int place = sum_before(own, sums);
  for (int tile = first; tile < end; ++tile) {
    const int count = row[tile];
    row[tile] = place;
    place += count;
  }
  if ((uint)get_local_id(0) == kThreads - 1) totals[get_group_id(0)] = place;
}

// Skips a word in every 32, so that threads that walk 16 words apart stay in different banks.
static uint padded(uint index) {
  return index + index / 32;
}

// Sorts a tile by its digit in shared memory first, so that the stores come in long runs.
__kernel void move_keys(int length, int shift, __global const uint* in, __global const int* places,
    __global const int* totals, __global uint* out) {
  __local uint tile[kTile] __attribute__((aligned(16)));
  __local int ranks[kDigits * kThreads / 32 * 33] __attribute__((aligned(16))); // For each digit, a counter for each thread.
  __local int sums[kThreads] __attribute__((aligned(16)));
  __local int offsets[kDigits] __attribute__((aligned(16))); // From a place in the sorted tile to one in `out`.
  const int thread = get_local_id(0);
  const int first = (uint)get_group_id(0) * kTile;

  // The last tile is filled up with keys that stay at its end.
  #pragma unroll
  for (int i = 0; i < kTile; i += kThreads) {
    tile[i + thread] = first + i + thread < length ? in[first + i + thread] : ~0u;
  }
  #pragma unroll
  for (int digit = 0; digit < kDigits; ++digit) {
    ranks[padded(digit * kThreads + thread)] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  uint keys[kEach];
  #pragma unroll
  for (int i = 0; i < kEach; ++i) {
    keys[i] = tile[thread * kEach + i];
    ++ranks[padded(digit_of(keys[i], shift) * kThreads + thread)];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  int own = 0;
  #pragma unroll
  for (int i = 0; i < kDigits; ++i) {
    own += ranks[padded(thread * kDigits + i)];
  }
  int rank = sum_before(own, sums);
  #pragma unroll
  for (int i = 0; i < kDigits; ++i) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const int count = ranks[padded(thread * kDigits + i)];
    ranks[padded(thread * kDigits + i)] = rank;
    rank += count;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  if (thread < kDigits) {
    int place = places[thread * (uint)get_num_groups(0) + (uint)get_group_id(0)];
    for (int digit = 0; digit < thread; ++digit) {
      place += totals[digit];
    }
    offsets[thread] = place - ranks[padded(thread * kThreads)];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  #pragma unroll
  for (int i = 0; i < kEach; ++i) {
    tile[ranks[padded(digit_of(keys[i], shift) * kThreads + thread)]++] = keys[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  #pragma unroll
  for (int i = 0; i < kTile; i += kThreads) {
    const uint key = tile[i + thread];
    if (first + i + thread < length) out[offsets[digit_of(key, shift)] + i + thread] = key;
  }
}

// Support code: what CUDA has and OpenCL lacks, and remedies for the faults of drivers.

// CUDA clamps the count of a shift, where OpenCL wraps it.
uint shift_right_uint(uint value, uint count) {
#ifdef CUPORT_NVIDIA
  __asm__("shr.u32 %0, %0, %1;" : "+r"(value) : "r"(count));
  return value;
#else
  return count < 32 ? value >> count : 0;
#endif
}
