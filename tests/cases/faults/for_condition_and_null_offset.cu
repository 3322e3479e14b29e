// cuport only: nvcc's device code destroys a condition's variable in another order than C++ gives.
// A for loop may declare a variable as its condition and use it in its step,
// and &((T*)0)->m gives a member's offset.
#include "../check.h"

struct Record {
  char tag;
  double value;
  int counts[3];
};

__global__ void sum_until_zero(const int *in, int *out) {
  int sum = 0;
  for (int i = 0; int hop = in[i]; i += hop) sum += hop;
  out[0] = sum;
}

__global__ void offsets(int *out) {
  out[1] = (int)(size_t) & ((Record *)0)->value;
  out[2] = (int)(size_t) & ((Record *)0)->counts[2];
}

struct Step {
  int size;
  long long *trace;
  __host__ __device__ explicit operator bool() const { return size != 0; }
  __host__ __device__ ~Step() { *trace = *trace * 3 + 1; }
};

struct Outer {
  int head;
  Record records[2];
};

const int kResults = 7;

// The host's results are the right ones, but for the trace.
__host__ __device__ void work(int n, long long *out) {
  long long trace = 0;
  for (int i = n; Step step{i > 4 ? 2 : i > 0, &trace}; i -= step.size, trace = trace * 3 + 2) {
    Step inner{0, &trace};
    if (i % 3 == 0) continue;
    switch (i) {
    case 4: continue;
    case 5: break;
    }
    if (i == 1) break;
  }
  out[0] = trace;
  int left = n, sum = 0;
  while (int half = left / 2) {
    left = half;
    if (half == 4) continue;
    sum += half;
  }
  out[1] = sum;
  out[2] = (size_t)((Record *)nullptr)->counts;
  out[3] = (size_t) & ((Outer *)0)->records[n % 2 + 1].counts[n % 3];
  out[4] = (char *)&((Outer *)0)->records[1].value - (char *)0;
  out[5] = (size_t)((Record *)0 + 1);
  out[6] = (size_t) & reinterpret_cast<const volatile char &>(((Record *)0)->value);
}

__global__ void work_on_device(int n, long long *out) { work(n, out); }

int main() {
  int *out = device_array<int>(3);
  sum_until_zero<<<1, 1>>>(upload(std::vector<int>{2, 9, 1, 3, 9, 9, 0}), out);
  offsets<<<1, 1>>>(out);
  CHECK_ALL(download(out, 3), (std::vector<int>{6, 8, 24}));

  std::vector<long long> want(kResults);
  work(8, want.data());
  // C++ ends each of five rounds with `inner`, the loop's step and then `step`, and the last one with
  // the two destructors. GCC 12 destroys `step` before the loop's step.
  want[0] = strtoll("121" "121" "121" "121" "121" "11", nullptr, 3);
  long long *results = device_array<long long>(kResults);
  work_on_device<<<1, 1>>>(8, results);
  CHECK_ALL(download(results, kResults), want);
  puts("PASS");
}
