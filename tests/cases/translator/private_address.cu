// Each thread's pointer to its own variable stays its own when its space is known only at run time.
#include "../check.h"

__global__ void bump(const unsigned* in, unsigned* out) {
  __shared__ unsigned shared[64];
  const unsigned t = threadIdx.x;
  unsigned own = t * 77, list[3] = {1, 2, 3};
  unsigned* target = &own;
  shared[t] = 0;
  if (blockIdx.x % 2 == 1 && in[t] % 3 != 0) target = in[t] % 3 == 1 ? &list[t % 3] : shared + t;
  ++*target;
  out[blockIdx.x * 64 + t] = own * 100 + (list[0] + list[1] + list[2]) * 10 + shared[t];
}

int main() {
  const auto in = sample<unsigned>(64, 0, 99);
  std::vector<unsigned> want(128);
  for (unsigned i = 0; i < 128; ++i) {
    const unsigned choice = i < 64 ? 0 : in[i % 64] % 3;
    want[i] = i % 64 * 7700 + 60 + (choice == 0 ? 100 : choice == 1 ? 10 : 1);
  }
  unsigned* out = device_array<unsigned>(128);
  bump<<<2, 64>>>(upload(in), out);
  CHECK_ALL(download(out, 128), want);
  puts("PASS");
}
