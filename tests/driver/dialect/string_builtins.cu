// The compiler's own memcmp and strlen, on text that is known only at run time.
#include "expect.h"

__device__ char word[8] = "cuport";

__global__ void measure(int* out) {
  const char own[] = {'c', 'u', char(200)};
  *out = 100 * __builtin_strlen(word) + 10 * (__builtin_memcmp(word, own, 2) == 0) +
         (__builtin_memcmp(word, own, 3) < 0);
}

int main() {
  EXPECT(result_of(measure) == 611);
  puts("PASS");
}
