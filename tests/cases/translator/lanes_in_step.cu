// The lanes of a warp see each other's loads and stores in the order of the source, with neither a
// barrier nor volatile. The offsets are arguments, so that no compiler can reorder the accesses.
#include "../check.h"

__global__ void scan(const int* in, int* out, int first_gap) {
  __shared__ int sums[64];
  const int t = threadIdx.x;
  sums[t] = in[t];
  for (int gap = first_gap; gap < 32; gap *= 2)
    if (t % 32 >= gap) sums[t] += sums[t - gap];
  out[t] = sums[t];
}

__global__ void broadcast(const int* in, int* out, int leader) {
  __shared__ int of_warp[2];
  const int t = threadIdx.x;
  if (t % 32 == leader) of_warp[t / 32] = in[t];
  out[t] = of_warp[t / 32];
}

struct Ring {
  int* slots;
  __device__ void put(int lane, int value) { slots[lane % 32] = value; }
  __device__ int get(int lane) const { return slots[lane % 32]; }
};

__device__ int rotate(Ring ring, int value, int turns, int step) {
  for (int i = 0; i < turns; ++i) {
    ring.put(threadIdx.x, value);
    value = ring.get(threadIdx.x + step);
  }
  return value;
}

__global__ void rotate_in_shared(const int* in, int* out, int step) {
  extern __shared__ int slots[];
  const int t = threadIdx.x;
  out[t] = rotate({slots + t / 32 * 32}, in[t], 2 + t / 32, step);
}

__global__ void rotate_in_global(const int* in, int* out, int step) {
  const int t = threadIdx.x;
  out[t] = rotate({out + t / 32 * 32}, in[t], 2 + t / 32, step);
}

__global__ void count_and_read(const int* in, int* out, int bins) {
  __shared__ int counts[2][32];
  int* own = counts[threadIdx.x / 32];
  own[threadIdx.x % 32] = 0;
  atomicAdd(own + in[threadIdx.x] % bins, 1);
  out[threadIdx.x] = own[threadIdx.x % 32];
}

__global__ void transpose(const int* in, int* out, int mask) {
  __shared__ int tile[4][4];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[4 * y + x];
  out[4 * y + x] = tile[x & mask][y];
}

int main() {
  const std::vector<int> values = sample<int>(64, 1, 99);
  const int* in = upload(values);
  const auto check = [&](auto kernel, int argument, auto expected) {
    int* out = device_array<int>(64);
    kernel<<<1, 64, 64 * sizeof(int)>>>(in, out, argument);
    std::vector<int> want(64);
    for (int t = 0; t < 64; ++t) want[t] = expected(t, t / 32 * 32);
    CHECK_ALL(download(out, 64), want);
  };
  check(scan, 1, [&](int t, int first) {
    int sum = 0;
    for (int i = first; i <= t; ++i) sum += values[i];
    return sum;
  });
  check(broadcast, 20, [&](int, int first) { return values[first + 20]; });
  const auto rotated = [&](int t, int first) { return values[first + (t + 3 * (2 + t / 32)) % 32]; };
  check(rotate_in_shared, 3, rotated);
  check(rotate_in_global, 3, rotated);
  check(count_and_read, 8, [&](int t, int first) {
    int count = 0;
    for (int i = first; i < first + 32; ++i) count += values[i] % 8 == t % 32;
    return count;
  });

  int* out = device_array<int>(16);
  transpose<<<1, dim3(4, 4)>>>(in, out, 3);
  const std::vector<int> turned = download(out, 16);
  for (int i = 0; i < 16; ++i) CHECK_EQ(turned[i], values[i % 4 * 4 + i / 4]);
  puts("PASS");
}
