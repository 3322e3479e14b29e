// Which kernels a device without doubles must refuse. No driver here lacks them, so this asks the
// module.
#include "runtime_shim/kernels/registry.h"
#include "tests/cases/check.h"

#define HALF 0.5

__global__ void exact(float *x) {
  x[0] = x[0] * HALF;
  x[1] += 1.0;
  if (x[2] > -0.25) x[2] = 0.1;
  printf("%f\n", x[3]);
}
__global__ void inexact_literal(float *x) { *x = *x * 0.1; }
__global__ void inexact_comparison(float *x) { x[1] = *x < 0.1; }
__global__ void two_steps(float *x) { *x = *x * 3.0 - 1.0; }
__global__ void wide_integer(int *x) { *x = *x * 0.5; }

template <class Kernel> bool needs_doubles(Kernel *kernel) {
  return cuport::runtime::find_kernel((const void *)kernel).kernel->needs_doubles;
}

int main() {
  CHECK(!needs_doubles(exact));
  CHECK(needs_doubles(inexact_literal));
  CHECK(needs_doubles(inexact_comparison));
  CHECK(needs_doubles(two_steps));
  CHECK(needs_doubles(wide_integer));
  puts("PASS");
}
