// Host code has min and max for mixed types, beside those of namespace std.
#include "expect.h"

#include <algorithm>
using namespace std;

int main() {
  EXPECT(min(3, 4) == 3 && max(2.5f, 1.0) == 2.5 && max(size_t(7), size_t(9)) == 9);
  EXPECT(min(-1, 5u) == 5u && min('a', 'b') == 'a');
  EXPECT(rsqrtf(4.0f) == 0.5f);
  puts("PASS");
}
