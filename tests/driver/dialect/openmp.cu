// flags: -Xcompiler -fopenmp
// Host code in a CUDA source runs on several threads, and each knows which it is.
#include "expect.h"

#include <omp.h>

int main() {
  int seen = 0;
#pragma omp parallel num_threads(3) reduction(| : seen)
  seen |= 1 << omp_get_thread_num();
  EXPECT(seen == 7);
  puts("PASS");
}
