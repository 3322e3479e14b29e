// Names, comments and literals that mean something else in OpenCL C.
#include "../check.h"

#define value 3
#define SUM 1 + 2
#define HALF (value / 2.0f)
enum class Shade : unsigned char { half, local = 200 };

struct uchar {
  int constant, global;
};

namespace first {
constexpr int size = 4;
__device__ int dot(int x) { return x + size; }
} // namespace first
namespace second {
constexpr long size = 5'000'000'000LL;
__device__ long dot(int x) { return x + size; }
} // namespace second

__device__ int float_to_int(float) { return 77; }

// This comment ends in a trigraph ??/ and a star */ and /* more
__global__ void kernel(long* out, float größe, int get_local_id) {
  int barrier = threadIdx.x, min = 1, FLT_ONE = 1, as_float = 2; /* ends in a backslash \ */
  __syncthreads();
  uchar uint = {SUM * 2, int(Shade::local)};
  out[0] = barrier + ::min(min, FLT_ONE + as_float) + get_local_id;
  out[1] = uint.constant + uint.global;
  out[2] = first::dot(1) + second::dot(1);
  out[3] = int(größe * HALF) + float_to_int(0);
  out[4] = 0b101 + 017 + '\'' + '\377' + "?\?/\"\\"[2] - -value - (-2147483647 - 1 < 0);
  {
    int min = as_float;
    int as_float = min + 1;
    out[5] = as_float;
  }
}

int main() {
  long* out = device_array<long>(6);
  kernel<<<1, 1>>>(out, 10, 100);
  CHECK_ALL(download(out, 6), (std::vector<long>{101, 205, 5000000006, 92, 5 + 15 + 39 - 1 + '/' + 3 - 1, 3}));
  puts("PASS");
}
