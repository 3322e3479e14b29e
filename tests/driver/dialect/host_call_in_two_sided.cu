// A __host__ __device__ function may call host code, so long as no kernel gets there.
#include "expect.h"

int on_host() { return 8; }
__host__ __device__ int on_either() { return on_host(); }

int main() {
  EXPECT(on_either() == 8);
  puts("PASS");
}
