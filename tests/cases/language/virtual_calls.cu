// Virtual calls find the overrider through any base, also while an object is built and destroyed.
#include "../check.h"

struct Shape {
  int *log;
  __host__ __device__ explicit Shape(int *log) : log(log) { note(); }
  __host__ __device__ virtual ~Shape() { note(); }
  __host__ __device__ virtual int sides() const { return 1; }
  __host__ __device__ void note() { *log = *log * 10 + sides(); }
};
struct Scaled {
  int factor = 3;
  __host__ __device__ virtual int2 scale(int &value) { return make_int2(value *= factor, 0); }
};
struct Square : Shape, Scaled {
  int extra = 7;
  __host__ __device__ explicit Square(int *log) : Shape(log) { note(); }
  __host__ __device__ int sides() const override { return 4; }
  __host__ __device__ int2 scale(int &value) override { return make_int2(Scaled::scale(value).x, extra); }
};
template <int kSides> struct Polygon : Square {
  using Square::Square;
  __host__ __device__ int sides() const override { return kSides; }
};

__host__ __device__ void use(int lane, int *out) {
  out[0] = 0;
  Square square(out);
  Polygon<6> hexagon(out);
  Scaled plain;
  Shape &shape = lane % 2 ? static_cast<Shape &>(square) : hexagon;
  Scaled *scaled = lane % 3 ? &hexagon : &plain;
  int value = lane;
  const int2 result = scaled->scale(value);
  out[1] = 1000 * shape.sides() + value + result.x + result.y;
}
__global__ void use_shapes(int *out) { use(threadIdx.x, out + 2 * threadIdx.x); }

int main() {
  std::vector<int> want(2 * 12);
  for (int lane = 0; lane < 12; ++lane) use(lane, &want[2 * lane]);
  int *out = device_array<int>(want.size());
  use_shapes<<<1, 12>>>(out);
  CHECK_ALL(download(out, want.size()), want);
  puts("PASS");
}
