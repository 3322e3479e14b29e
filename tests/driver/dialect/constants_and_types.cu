// flags: -DReal=float -DType=int
// A const float is a constant, host code may ask what a device function returns, and the names that
// programs give their macros mean nothing to the headers.
#define M 2
#define N 3
#define K 4
#include "expect.h"
#include <cooperative_groups.h>
#include <cuda_fp8.h>
#include <mma.h>

const Real kCutoff = 2.5f, kCell = 0.5f;
const double kWide = kCutoff * 2;
const int kCells = kWide / kCell;

struct Count {
  __device__ short operator()(Type n) const { return n + threadIdx.x; }
};

__global__ void cells(int* out) {
  __shared__ char table[kCells];
  table[0] = Count()(M * N * K);
  *out = sizeof table + table[0];
}

template <class Function> int bytes_of(Function function) {
  using Result = decltype(function(1));
  return sizeof(Result);
}

// This result's type needs no `typename`.
template <class T> struct Pool {
  using Size = T;
  static Size size();
};
template <class T> Pool<T>::Size Pool<T>::size() { return 5; }

int main() {
  EXPECT(Pool<int>::size() == 5);
  EXPECT(result_of(cells) == 34);
  EXPECT(bytes_of(Count()) == 2 && sizeof(Count()(0)) == 2);
  puts("PASS");
}
