// Functions call themselves, one another, and through pointers, and give what the host's copies give.
#include "../check.h"

#define BOTH __host__ __device__

BOTH int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

BOTH bool is_odd(unsigned n);
BOTH bool is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
BOTH bool is_odd(unsigned n) { return n != 0 && is_even(n - 1); }

// Each level has an array of its own, which the next level reads and writes.
BOTH int paths(const int *above, int depth, int &visits) {
  int here[3];
  for (int i = 0; i < 3; ++i) here[i] = above[(i + 1) % 3] + i * depth;
  ++visits;
  int total = here[0];
  for (int i = 0; depth > 0 && i < 3; ++i) {
    if (here[i] % 5 == 0) continue;
    int inner = 0;
    total += paths(here, depth - 1, inner) ^ here[i];
    visits += inner;
    if (total > 4000) break;
  }
  return total;
}

struct Span {
  int low, high;
  BOTH Span widest(int steps) const {
    switch (steps % 3) {
    case 0: if (steps == 0) return *this;
    case 1: return Span{low - 1, high}.widest(steps - 1);
    default: { const Span inner = widest(steps - 1); return {inner.low, inner.high + low}; }
    }
  }
};

BOTH void sort(int *values, int count) {
  if (count < 2) return;
  int below = 0;
  for (int i = 0; i < count; ++i)
    if (values[i] <= values[count - 1]) {
      const int moved = values[i];
      values[i] = values[below], values[below++] = moved;
    }
  sort(values, below - 1);
  sort(values + below, count - below);
}

BOTH void all(int lane, int *out, int *values) {
  int visits = 0;
  const int start[3] = {lane, 1, 7};
  const Span span = Span{lane, lane}.widest(lane % 8);
  out[0] = fibonacci(lane % 13) + 1000 * is_even(lane);
  out[1] = paths(start, lane % 4, visits);
  out[2] = visits + 100 * (span.high - span.low);
  sort(values, 12);
}

__device__ int collatz(int n);
__device__ int stop(int) { return 0; }
__device__ int collatz(int n) {
  int (*next)(int) = n <= 2 ? stop : collatz;
  return 1 + next(n % 2 ? 3 * n + 1 : n / 2);
}

__global__ void recurse(int *out, int *values) { all(threadIdx.x, out + 3 * threadIdx.x, values + 12 * threadIdx.x); }
__global__ void go_deep(int *out, int depth) { out[0] = is_even(depth), out[1] = collatz(6); }

int main() {
  constexpr int kLanes = 40;
  std::vector<int> want(3 * kLanes), sorted = sample<int>(12 * kLanes, 0, 99);
  int *out = device_array<int>(want.size()), *values = upload(sorted);
  recurse<<<1, kLanes>>>(out, values);
  for (int lane = 0; lane < kLanes; ++lane) all(lane, &want[3 * lane], &sorted[12 * lane]);
  CHECK_ALL(download(out, want.size()), want);
  CHECK_ALL(download(values, sorted.size()), sorted);

  go_deep<<<1, 1>>>(out, 50);
  CHECK_ALL(download(out, 2), (std::vector<int>{1, 8}));
  puts("PASS");
}
