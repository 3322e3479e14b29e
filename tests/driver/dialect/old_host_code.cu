// Host code of the kind that GCC and nvcc let through.
#include "expect.h"

#include <cinttypes>

int main() {
  int size = 3;
  int counts[size] = {0};
  char text[32];
  snprintf(text, sizeof text, "%"PRId64, int64_t(12));
  EXPECT(counts[2] == 0 && atoi(text) == 12);
  puts("PASS");
}
