// The operands of an empty asm statement are evaluated. Benchmarks use one to keep a value alive.
#include "../check.h"

__global__ void keep_alive(const int *in, int *out) {
  int next = 0;
  asm volatile("" ::"r"(in[next++]));
  asm volatile("" ::"r"(in[next++]));
  *out = next;
}

__device__ int counted(int &calls) { return ++calls; }

__global__ void other_ways(int *out) {
  int calls = 0, row[2] = {5, 6}, at = 0;
  asm volatile("" : "+r"(row[0]) : "r"(row[at++]), "r"(counted(calls)) : "memory");
  out[0] = row[0];
  out[1] = at;
  out[2] = calls;
}

int main() {
  int *out = device_array<int>(1);
  keep_alive<<<1, 1>>>(upload(sample<int>(4, 0, 9)), out);
  CHECK_EQ(download(out, 1)[0], 2);

  out = device_array<int>(3);
  other_ways<<<1, 1>>>(out);
  CHECK_ALL(download(out, 3), (std::vector<int>{5, 1, 1}));
  puts("PASS");
}
