// A lambda with `auto` parameters and no captures converts to a pointer to a function, which
// deduces its parameters' types.
#include "../../cases/check.h"

__device__ int fold(const int *values, int count, int (*combine)(int, int)) {
  int result = values[0];
  for (int i = 1; i < count; ++i) result = combine(result, values[i]);
  return result;
}

__global__ void least_and_sum(const int *values, int count, int *out) {
  out[0] = fold(values, count, [](auto a, auto b) { return a < b ? a : b; });
  out[1] = fold(values, count, [](auto a, auto b) { return a + b; });
}

int main() {
  int *out = device_array<int>(2);
  least_and_sum<<<1, 1>>>(upload(std::vector<int>{7, -2, 9, 4}), 4, out);
  CHECK_ALL(download(out, 2), (std::vector<int>{-2, 18}));
  puts("PASS");
}
