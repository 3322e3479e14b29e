// Host and device share a __managed__ variable, through pointers and references too.
#include "expect.h"

__managed__ int counts[2] = {5, 6};
int* second = &counts[1];
__global__ void add(int* out) { *out = counts[0] += counts[1]; }

int main() {
  int& first = counts[0];
  *second = 10;
  EXPECT(result_of(add) == 15);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && first == 15);
  puts("PASS");
}
