// Integers of every width, and the block size, first stay the same and then change. Under
// CUPORT_SPECIALIZE=1 each launch must still see its own.
#include "../check.h"

__global__ void combine(long long *out, signed char a, unsigned short b, int c, long long d, bool e) {
  c -= 1; // A parameter is a variable too.
  out[blockIdx.x * blockDim.x + threadIdx.x] = a + b + c + d + (e ? blockDim.x : 0);
}

int main() {
  struct {
    signed char a;
    unsigned short b;
    int c;
    long long d;
    bool e;
    int block;
  } launches[] = {{-100, 65535, -70000, -(1LL << 40), true, 64},
                  {-100, 65535, -70000, -(1LL << 40), true, 64},
                  {-100, 65535, -70000, 1LL << 41, true, 64},
                  {-100, 65535, 5, 1LL << 41, true, 128},
                  {7, 1, -70000, -(1LL << 40), false, 64}};
  const int n = 2048;
  long long *out = device_array<long long>(n);
  for (const auto &l : launches) {
    combine<<<n / l.block, l.block>>>(out, l.a, l.b, l.c, l.d, l.e);
    CHECK_ALL(download(out, n),
              std::vector<long long>(n, l.a + l.b + l.c - 1 + l.d + (l.e ? l.block : 0)));
  }
  puts("PASS");
}
