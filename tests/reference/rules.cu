// What CUDA does and a CPU would not, beyond what tests/cases can ask of an OpenCL device too.
#include "../cases/check.h"
#include <climits>

__global__ void edges(const float* real, const int* whole, long long* out) {
  const float nan = real[0], large = real[1];
  const int zero = whole[0], minus_one = whole[1], forty = whole[2];
  *out++ = (int)nan;
  *out++ = (long long)nan;
  *out++ = (int)(double)nan;
  *out++ = (unsigned char)real[2];
  *out++ = (unsigned long long)-large;
  *out++ = minus_one << forty;
  *out++ = (INT_MIN + zero) >> forty;
  *out++ = 1ULL << minus_one;
  *out++ = (INT_MIN + zero) / minus_one;
  *out++ = (INT_MAX + zero) + 1 < INT_MAX;
  *out = 7 / zero; // Any value, but no signal.
}

void check_edges() {
  long long* out = device_array<long long>(11);
  edges<<<1, 1>>>(upload<float>({NAN, 1e30f, 300}), upload<int>({0, -1, 40}), out);
  CHECK_ALL(download(out, 10),
            (std::vector<long long>{0, LLONG_MIN, INT_MIN, 44, 0, 0, -1, 0, INT_MIN, 1}));
}

__global__ void products(const float* in, float* out) {
  const float product = in[0] * in[0];
  out[0] = product - in[1];
  out[1] = in[1] - product;
  out[2] = __fmul_rn(in[2], in[2]) - in[1];
}

void check_contraction() {
  float* out = device_array<float>(3);
  products<<<1, 1>>>(upload<float>({1 + 0x1p-12f, 1 + 0x1p-11f, 1 + 0x1p-12f}), out);
  const float lost = FUSES ? 0x1p-24f : 0;
  CHECK_ALL(download(out, 3), (std::vector<float>{lost, -lost, 0}));
}

// Lanes skip rounds and leave the loop at different times.
__global__ void masks(unsigned* out) {
  const unsigned lane = threadIdx.x;
  for (unsigned round = 0; round <= lane % 4; ++round) {
    if (lane / 16 == round % 2) continue;
    out[round * 32 + lane] = __activemask();
  }
  out[128 + lane] = __activemask();
}

void check_reconvergence() {
  unsigned* out = device_array<unsigned>(160, 0);
  masks<<<1, 32>>>(out);
  const auto got = download(out, 160);
  const unsigned rounds[] = {0xFFFF0000, 0x0000EEEE, 0xCCCC0000, 0x00008888, 0xFFFFFFFF};
  for (int i = 0; i < 160; ++i) CHECK_EQ(got[i], rounds[i / 32] >> i % 32 & 1 ? rounds[i / 32] : 0);
}

// Most lanes read the same zeros again and again, and must stay in step all the same.
__global__ void sums_in_step(int rounds, int* out) {
  __shared__ volatile int part[32];
  const int lane = threadIdx.x;
  int total = 0;
  for (int round = 0; round < rounds; ++round) {
    part[lane] = lane == 31 && round % 500 == 499 ? round : 0;
    for (int gap = 16; gap > 0; gap /= 2)
      if (lane < gap) part[lane] = part[lane] + part[lane + gap];
    total += part[0];
  }
  out[lane] = total;
}

__global__ void take_turns(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

// The lane that would end the wait comes later in the source.
__global__ void wait_for_lane(volatile int* flag) {
  if (threadIdx.x != 31)
    while (flag[0] == 0) continue;
  if (threadIdx.x == 31) flag[0] = 5;
  atomicAdd((int*)flag + 1, flag[0]);
}

__global__ void wait_for_all_blocks(unsigned* arrived, int* values) {
  __shared__ int own;
  if (threadIdx.x == 0) {
    values[blockIdx.x] = own = blockIdx.x;
    __threadfence();
    atomicAdd(arrived, 1);
    while (*(volatile unsigned*)arrived < gridDim.x) continue;
  }
  __syncthreads();
  if (threadIdx.x == 1) values[gridDim.x + blockIdx.x] = own + values[gridDim.x - 1];
}

void check_waits() {
  int* out = device_array<int>(40, 0);
  sums_in_step<<<1, 32>>>(1500, out);
  CHECK_ALL(download(out, 32), std::vector<int>(32, 499 + 999 + 1499));

  out = device_array<int>(2, 0);
  take_turns<<<2, 64>>>(out, out + 1);
  CHECK_ALL(download(out, 2), (std::vector<int>{0, 128}));
  out = device_array<int>(2, 0);
  wait_for_lane<<<1, 32>>>(out);
  CHECK_ALL(download(out, 2), (std::vector<int>{5, 160}));

  out = device_array<int>(40, 0);
  wait_for_all_blocks<<<20, 64>>>(device_array<unsigned>(1, 0), out);
  const auto got = download(out, 40);
  for (int block = 0; block < 20; ++block) CHECK_EQ(got[20 + block], block + 19);
}

struct Shape {
  __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int counter = 3;

// The translator refuses it, and the kernels after it still get what they would under CUDA.
__global__ void beyond_opencl(int* out) {
  __shared__ int tile;
  int* const places[] = {&tile, &counter};
  Shape plain;
  Square square;
  *places[out[0]] += 10;
  out[0] = fibonacci(counter) + (out[0] ? square : plain).corners();
}

// From before CUDA had one.
__device__ double atomicAdd(double* address, double term) {
  auto* word = (unsigned long long*)address;
  unsigned long long old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __double_as_longlong(term + __longlong_as_double(assumed)));
  } while (assumed != old);
  return __longlong_as_double(old);
}

__global__ void add_doubles(double* sum) { atomicAdd(sum, abs(-2) * 0.25); }

// Long enough to be shared among cores.
__global__ void collatz(int* steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int count = 0;
  for (long long n = i + 1; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) ++count;
  steps[i] += count;
}

int main() {
  check_edges();
  check_contraction();
  check_reconvergence();
  check_waits();

  int* out = upload<int>({1});
  beyond_opencl<<<1, 1>>>(out);
  CHECK_EQ(download(out, 1)[0], 233 + 4);

  double* sum = device_array<double>(1, 0);
  add_doubles<<<3, 50>>>(sum);
  CHECK_EQ(download(sum, 1)[0], 75);

  const int count = 1 << 18;
  out = device_array<int>(count, 0);
  collatz<<<count / 64, 64>>>(out);
  const auto steps = download(out, count);
  for (long long n = 2; n <= count; ++n)
    if (const long long next = n % 2 ? 3 * n + 1 : n / 2; next <= count)
      CHECK_EQ(steps[n - 1], steps[next - 1] + 1);
  puts("PASS");
}
