// The side written on a defaulted member is ignored.
#include "expect.h"

struct Point {
  __device__ Point() = default;
  int x = 4;
};

__global__ void use(int* out) { *out = Point().x; }

int main() {
  Point point;
  EXPECT(result_of(use) == point.x);
  puts("PASS");
}
