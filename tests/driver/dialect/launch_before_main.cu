// The constructor of a global may launch a kernel.
#include "expect.h"

__global__ void nine(int* out) { *out = 9; }
const int early = result_of(nine);

int main() {
  EXPECT(early == 9);
  puts("PASS");
}
