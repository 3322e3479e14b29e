// What nvcc lets pass in declarations and launches, in more places than one program shows.
#include "expect.h"

#define BOTH __host__ __device__
#define MUST_USE [[nodiscard]]
struct Hinted {
  BOTH [[nodiscard]] Hinted() {}
  __host__ [[nodiscard]] __device__ int one() const { return 1; }
  BOTH MUST_USE int two() const { return 2; }
};
template <class T> BOTH [[nodiscard]] T same(T x) { return x; }

struct Plain { Plain() {} ~Plain() {} int value; };
struct Holder { Plain parts[2]; };
template <class T> struct Child : Plain { Child() {} T more; };
__shared__ Plain outside;

const int warpSize = 16;
const dim3 blockDim(2, 3);

template <class T> __global__ void declare(int* out) {
  __shared__ [[maybe_unused]] int spare[warpSize];
  __shared__ Holder holder;
  __shared__ Child<T> children[2];
  holder.parts[1].value = children[1].more = outside.value = Hinted().one() + same(Hinted().two());
  *out = holder.parts[1].value + children[1].more + outside.value + warpSize;
}

__managed__ int threads;
__global__ void count() { atomicAdd(&threads, 1); }
#define COUNT(grid) count<<<grid, {2, 2}>>>()

int rows(int height, int width) {
  int cells[height][width];
  int (*row)[width] = cells;
  row[0][1] = 5;
  row = &cells[1];
  row[0][2] = 6;
  int (&whole)[height][width] = *reinterpret_cast<int (*)[height][width]>(cells);
  return whole[0][1] * whole[1][2];
}

int main() {
  EXPECT(result_of(declare<int>) == 25);
  count << <{2, 3}, {4}, {0} >> >();
  COUNT(5);
  count<<<1, blockDim>>>();
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && threads == 50);
  EXPECT(rows(2, 3) == 30);
  puts("PASS");
}
