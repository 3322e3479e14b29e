// Sorts 32-bit keys in eight stable passes of four bits, from the lowest. A pass counts the digits
// of each tile, turns the counts into places, and moves each tile's keys there.

constexpr int kBits = 4;
constexpr int kDigits = 1 << kBits;
constexpr int kThreads = 128;
constexpr int kEach = 15; // Keys for a thread. An odd number keeps the threads in different banks.
constexpr int kTile = kThreads * kEach;

__device__ inline int digit_of(unsigned key, int shift) { return key >> shift & (kDigits - 1); }

// Skips a word in every 32, so that threads that walk 16 words apart stay in different banks.
__device__ inline unsigned padded(unsigned index) { return index + index / 32; }

// The sum of `value` over the threads before this one. All of the block must call it.
__device__ inline int sum_before(int value, int* sums) {
  const int thread = threadIdx.x;
  int sum = value;
  for (int reach = 1; reach < kThreads; reach *= 2) {
    sums[thread] = sum;
    __syncthreads();
    sum += thread >= reach ? sums[thread - reach] : 0;
    __syncthreads();
  }
  return sum - value;
}

// `counts` has a row for each digit and a column for each tile.
__global__ void count_digits(int length, int shift, const unsigned* keys, int* counts) {
  __shared__ int tally[kDigits];
  const int thread = threadIdx.x;
  if (thread < kDigits) tally[thread] = 0;
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    const int index = blockIdx.x * kTile + i * kThreads + thread;
    if (index < length) atomicAdd(&tally[digit_of(keys[index], shift)], 1);
  }
  __syncthreads();
  if (thread < kDigits) counts[thread * gridDim.x + blockIdx.x] = tally[thread];
}

// Each block takes a digit, and replaces each tile's count by the sum of those before it.
__global__ void place_tiles(int tiles, int* counts, int* totals) {
  __shared__ int sums[kThreads];
  int* row = counts + blockIdx.x * tiles;
  const int share = (tiles + kThreads - 1) / kThreads;
  const int first = threadIdx.x * share;
  const int end = min(first + share, tiles);

  int own = 0;
  for (int tile = first; tile < end; ++tile) own += row[tile];
  int place = sum_before(own, sums);
  for (int tile = first; tile < end; ++tile) {
    const int count = row[tile];
    row[tile] = place;
    place += count;
  }
  if (threadIdx.x == kThreads - 1) totals[blockIdx.x] = place;
}

// Sorts a tile by its digit in shared memory first, so that the stores come in long runs.
__global__ void move_keys(int length, int shift, const unsigned* in, const int* places,
                          const int* totals, unsigned* out) {
  __shared__ unsigned tile[kTile];
  __shared__ int ranks[kDigits * kThreads / 32 * 33]; // For each digit, a counter for each thread.
  __shared__ int sums[kThreads];
  __shared__ int offsets[kDigits]; // From a place in the sorted tile to one in `out`.
  const int thread = threadIdx.x;
  const int first = blockIdx.x * kTile;

  // The last tile is filled up with keys that stay at its end.
#pragma unroll
  for (int i = 0; i < kTile; i += kThreads)
    tile[i + thread] = first + i + thread < length ? in[first + i + thread] : ~0u;
#pragma unroll
  for (int digit = 0; digit < kDigits; ++digit) ranks[padded(digit * kThreads + thread)] = 0;
  __syncthreads();

  unsigned keys[kEach];
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    keys[i] = tile[thread * kEach + i];
    ++ranks[padded(digit_of(keys[i], shift) * kThreads + thread)];
  }
  __syncthreads();

  int own = 0;
#pragma unroll
  for (int i = 0; i < kDigits; ++i) own += ranks[padded(thread * kDigits + i)];
  int rank = sum_before(own, sums);
#pragma unroll
  for (int i = 0; i < kDigits; ++i) {
    const int count = ranks[padded(thread * kDigits + i)];
    ranks[padded(thread * kDigits + i)] = rank;
    rank += count;
  }
  __syncthreads();

  if (thread < kDigits) {
    int place = places[thread * gridDim.x + blockIdx.x];
    for (int digit = 0; digit < thread; ++digit) place += totals[digit];
    offsets[thread] = place - ranks[padded(thread * kThreads)];
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kEach; ++i)
    tile[ranks[padded(digit_of(keys[i], shift) * kThreads + thread)]++] = keys[i];
  __syncthreads();

#pragma unroll
  for (int i = 0; i < kTile; i += kThreads) {
    const unsigned key = tile[i + thread];
    if (first + i + thread < length) out[offsets[digit_of(key, shift)] + i + thread] = key;
  }
}

static int tiles_for(int length) { return (length + kTile - 1) / kTile; }

int radix_sort_counters(int length) { return kDigits * (tiles_for(length) + 1); }

// Leaves `in` as it is. `spare` is as long as the keys.
void launch_radix_sort(int length, const unsigned* in, unsigned* out, unsigned* spare,
                       int* counters) {
  const int tiles = tiles_for(length);
  int* totals = counters + kDigits * tiles;
  for (int shift = 0; shift < 32; shift += kBits) {
    unsigned* to = shift / kBits % 2 ? out : spare;
    count_digits<<<tiles, kThreads>>>(length, shift, in, counters);
    place_tiles<<<kDigits, kThreads>>>(tiles, counters, totals);
    move_keys<<<tiles, kThreads>>>(length, shift, in, counters, totals, to);
    in = to;
  }
}
