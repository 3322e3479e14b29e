// `register` is still a keyword in C++17.
#include "expect.h"

__global__ void seven(int* out) {
  register int value = 7;
  *out = value;
}

int main() {
  register int got = result_of(seven);
  EXPECT(got == 7);
  puts("PASS");
}
