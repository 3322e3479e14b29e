// Device code may jump past an initialiser, as in C.
#include "expect.h"

__global__ void choose(int* out) {
  switch (blockDim.x) {
  case 1: int one = 1; *out = one; break;
  case 2: *out = 2; break;
  }
}

int main() {
  EXPECT(result_of(choose, 1) == 1 && result_of(choose, 2) == 2);
  puts("PASS");
}
