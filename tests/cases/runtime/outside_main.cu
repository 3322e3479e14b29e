// A global's constructor launches a kernel, an argument of a launch launches another, and the
// program ends while a kernel that was never waited for is still to run.
#include "../check.h"

__global__ void store(int *out, int value) { out[threadIdx.x] = value; }
__global__ void never_awaited(int *out) { out[threadIdx.x] = -1; }

struct Filled {
  int *data = device_array<int>(8);
  Filled() { store<<<1, 8>>>(data, 7); }
  ~Filled() { cudaFree(data); }
} filled;

static int refilled() {
  store<<<1, 2>>>(filled.data, 8);
  return 9;
}

int main() {
  store<<<1, 4>>>(filled.data + 3, refilled());
  CHECK_ALL(download(filled.data, 8), (std::vector<int>{8, 8, 7, 9, 9, 9, 9, 7}));
  never_awaited<<<1, 8>>>(filled.data);
  puts("PASS");
}
