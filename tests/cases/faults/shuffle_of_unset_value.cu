// A variable that only lane 0 sets may be handed to a shuffle by every lane. The branch that
// sets it still runs in lane 0 alone.
#include "../check.h"
#include <algorithm>

__global__ void take_tickets(int *next, int *tickets) {
  const int lane = threadIdx.x % 32;
  int first;
  if (lane == 0) first = atomicAdd(next, 32);
  first = __shfl_sync(0xffffffffu, first, 0);
  tickets[blockIdx.x * blockDim.x + threadIdx.x] = first + lane;
}

struct Pair {
  float4 steps;
  int first;
};

union Word {
  char low;
  int words[2];
};

struct Flags {
  unsigned spare : 4, ticket : 20;
};

__device__ int from_first(int value) { return __shfl_sync(0xffffffffu, value, 0); }
__device__ int x_from_first(int4 value) { return from_first(value.x); }
__device__ int pick(bool is_set, int value) { return is_set ? value : -1; }

__device__ int take_if(bool wanted, int *next) {
  int ticket;
  if (wanted) ticket = atomicAdd(next, 1);
  return ticket;
}

__device__ int take_or_fall_off(bool wanted, int *next) {
  if (wanted) return atomicAdd(next, 1);
}

// Each way takes one ticket of its own counter, which starts at 7.
const int kWays = 13;

__global__ void other_ways(int *next, int *out, int slot) {
  const bool leads = threadIdx.x == 0;
  out += threadIdx.x * kWays;
  Pair pair;
  if (leads) pair.first = atomicAdd(next, 1);
  const Pair copy = pair;
  out[0] = from_first(copy.first);

  int4 quad;
  if (leads) quad.x = atomicAdd(next + 1, 1);
  out[1] = x_from_first(quad);

  int few[3], unrolled[40], many[2000];
  if (leads) few[1] = atomicAdd(next + 2, 1);
  out[2] = from_first(few[1]);
  for (int i = 0; i < 39; ++i) unrolled[i] = i;
  if (leads) unrolled[39] = atomicAdd(next + 3, 1);
  out[3] = from_first(unrolled[39]);
  if (leads) many[slot] = atomicAdd(next + 4, 1);
  out[4] = from_first(many[slot]);

  Word word;
  if (leads) word.words[1] = atomicAdd(next + 5, 1);
  out[5] = from_first(word.words[1]);
  Flags flags;
  if (leads) flags.ticket = atomicAdd(next + 6, 1);
  out[6] = from_first(flags.ticket);

  out[7] = from_first(take_if(leads, next + 7));
  take_or_fall_off(leads, next + 8);
  out[8] = 7;

  int own = own;
  if (leads) own = atomicAdd(next + 9, 1);
  out[9] = from_first(pick(leads, own));

  switch (slot) {
    int in_switch;
  default:
    if (leads) in_switch = atomicAdd(next + 10, 1);
    out[10] = from_first(in_switch);
  }

  int in_loop;
  for (int i = threadIdx.x; i < 1; ++i) in_loop = atomicAdd(next + 11, 1);
  out[11] = from_first(in_loop);

  __shared__ int cells[2];
  int *cell;
  if (leads) cell = &cells[slot % 2];
  if (leads) *cell = atomicAdd(next + 12, 1);
  __syncthreads();
  out[12] = cells[slot % 2];
}

struct Best {
  double value;
  int at;
};

// The last word of a Best is padding, which only the load sets.
__global__ void with_padding(const Best *in, int *next, int *out) {
  Best best = {0, -1};
  if (threadIdx.x == 0) best = in[atomicAdd(next, 1)];
  int words[4];
  memcpy(words, &best, sizeof best);
  for (int &word : words) word = from_first(word);
  memcpy(&best, words, sizeof best);
  out[threadIdx.x] = best.at;
}

__global__ void jumped_past(int *next, int *out) {
  int done = 0;
  if (threadIdx.x != 0) goto have_ticket;
  int ticket;
  ticket = atomicAdd(next, 1);
  done = 1;
have_ticket:
  out[threadIdx.x] = pick(done, ticket);
}

int main() {
  const int blocks = 3, threads = 128, n = blocks * threads;
  int *next = device_array<int>(1, 0), *tickets = device_array<int>(n);
  take_tickets<<<blocks, threads>>>(next, tickets);
  CHECK_EQ(download(next, 1)[0], n);
  auto got = download(tickets, n);
  std::sort(got.begin(), got.end());
  for (int i = 0; i < n; ++i) CHECK_EQ(got[i], i);

  int *counters = upload(std::vector<int>(kWays, 7)), *out = device_array<int>(32 * kWays);
  other_ways<<<1, 32>>>(counters, out, 5);
  CHECK_ALL(download(counters, kWays), std::vector<int>(kWays, 8));
  CHECK_ALL(download(out, 32 * kWays), std::vector<int>(32 * kWays, 7));
  int *taken = device_array<int>(1, 0);
  with_padding<<<1, 32>>>(upload(std::vector<Best>(32, {0.5, 3})), taken, out);
  CHECK_EQ(download(taken, 1)[0], 1);
  CHECK_ALL(download(out, 32), std::vector<int>(32, 3));
  jumped_past<<<1, 3>>>(counters, out);
  CHECK_ALL(download(out, 3), (std::vector<int>{8, -1, -1}));
  puts("PASS");
}
