// Braces may narrow.
#include "expect.h"

__global__ void narrow(int* out) {
  int values[2] = {threadIdx.x + 5, blockDim.x};
  *out = values[0] + values[1];
}

int main() {
  size_t wide = 3;
  const int2 pair = {wide, wide};
  EXPECT(result_of(narrow) == 2 * pair.x);
  puts("PASS");
}
