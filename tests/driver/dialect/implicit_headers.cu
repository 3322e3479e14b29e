// The headers that nvcc includes for every source.
#include "expect.h"

int main() {
  char text[8];
  memset(text, 0, sizeof text);
  EXPECT(time(nullptr) > 0 && clock() != clock_t(-1));
  EXPECT(sqrt(9.0) == 3 && std::abs(-2.5) == 2.5 && atoi("12") < INT_MAX && strlen(text) == 0);
  EXPECT(dim3(2).y == 1 && make_float2(1, 2).y == 2);
  puts("PASS");
}
