// Repairs pass over comments and literals, and the module is not read as a source.
#include "expect.h"

__device__ int thirteen = 13; // The module then holds a carriage return and no line feed.

struct Sum {
  __device__ Sum() : value(0) {}
  int value;
};

#define LANE(to) asm("mov.u32 %0, %laneid;" : "=r"(to))

__global__ void add(int* out) {
  // Not static here; {nor} __shared__ there
  __shared__ /* static ; */ Sum sum;
  unsigned lane;
  LANE(lane);
  [=] { sum.value = thirteen; }();
  *out = sum.value + lane;
}

int main(int argc, char**) {
  const char* text = "a[n] = {0};"; int counts[argc + 2] = {0};
  int first[argc + 3] = {4, 5};
  EXPECT(strlen(text) == 11 && counts[2] == 0 && first[1] == 5 && first[3] == 0);
  EXPECT(result_of(add) == 13);
  puts("PASS");
}
