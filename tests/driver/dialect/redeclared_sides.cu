// A function has every side that one of its declarations names.
#include "expect.h"

__device__ int twice(int x);
__host__ __device__ int twice(int x) { return 2 * x; }

struct Counter {
  __host__ __device__ int next() const;
  int value;
};
int Counter::next() const { return value + 1; }

__global__ void use(int* out) { *out = twice(Counter{20}.next()); }

int main() {
  EXPECT(result_of(use) == 42 && twice(Counter{1}.next()) == 4);
  puts("PASS");
}
