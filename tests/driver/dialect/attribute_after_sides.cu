// A standard attribute may follow __host__ __device__ on a member function.
#include "../../cases/check.h"

struct Extent {
  int rows, columns;
  __host__ __device__ [[nodiscard]] int area() const { return rows * columns; }
};

__global__ void measure(Extent extent, int *out) { out[threadIdx.x] = extent.area() + threadIdx.x; }

int main() {
  const Extent extent{6, 7};
  int *out = device_array<int>(2);
  measure<<<1, 2>>>(extent, out);
  CHECK_EQ(extent.area(), 42);
  CHECK_ALL(download(out, 2), (std::vector<int>{42, 43}));
  puts("PASS");
}
