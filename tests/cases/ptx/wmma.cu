// flags: -arch=sm_80
// wmma multiplies tiles of each type, shape and layout. Each of three warps has a tile of its own.
#include "../check.h"
#include <mma.h>

using namespace nvcuda::wmma;

constexpr int kWarps = 3, kStride = 32, kTile = kStride * kStride;

template <class T> T number(int value) { return T(float(value)); }

// A comes from shared memory, and the sum leaves transposed.
template <int M, int N, int K, class Factor, class T, class Sum, class LayoutA, class LayoutB>
__global__ void multiply(const T *a, const T *b, const Sum *c, Sum *d) {
  __shared__ alignas(32) T staged[kWarps * kTile];
  for (int i = threadIdx.x; i < kWarps * kTile; i += blockDim.x) staged[i] = a[i];
  __syncthreads();
  const int start = threadIdx.x / 32 * kTile;
  fragment<matrix_a, M, N, K, Factor, LayoutA> left;
  fragment<matrix_b, M, N, K, Factor, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sum;
  load_matrix_sync(left, staged + start, kStride);
  load_matrix_sync(right, b + start, kStride);
  load_matrix_sync(sum, c + start, kStride, mem_row_major);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(d + start, sum, kStride, mem_col_major);
}

template <int M, int N, int K, class Factor, class Sum, class LayoutA, class LayoutB, class T = Factor>
void check(int least, int most) {
  const auto a = sample<int>(kWarps * kTile, least, most, 1), b = sample<int>(kWarps * kTile, least, most, 2),
             c = sample<int>(kWarps * kTile, -99, 99, 3);
  std::vector<T> left, right;
  std::vector<Sum> added;
  for (int i = 0; i < kWarps * kTile; ++i) {
    left.push_back(number<T>(a[i]));
    right.push_back(number<T>(b[i]));
    added.push_back(number<Sum>(c[i]));
  }
  Sum *d = device_array<Sum>(kWarps * kTile, 0);
  multiply<M, N, K, Factor, T, Sum, LayoutA, LayoutB><<<1, 32 * kWarps>>>(upload(left), upload(right), upload(added), d);
  const auto at = [](bool by_rows, int row, int column) { return by_rows ? row * kStride + column : column * kStride + row; };
  std::vector<float> got, want(kWarps * kTile);
  for (Sum value : download(d, kWarps * kTile)) got.push_back(float(value));
  for (int start = 0; start < kWarps * kTile; start += kTile)
    for (int row = 0; row < M; ++row)
      for (int column = 0; column < N; ++column) {
        int sum = c[start + at(true, row, column)];
        for (int k = 0; k < K; ++k)
          sum += a[start + at(std::is_same<LayoutA, row_major>(), row, k)] *
                 b[start + at(std::is_same<LayoutB, row_major>(), k, column)];
        want[start + at(false, row, column)] = sum;
      }
  CHECK_ALL(got, want);
}

int main() {
  check<16, 16, 16, half, float, row_major, row_major>(-50, 50);
  check<8, 32, 16, half, half, col_major, col_major>(-9, 9);
  check<32, 8, 16, __nv_bfloat16, float, col_major, row_major>(-50, 50);
  check<16, 16, 8, precision::tf32, float, row_major, row_major, float>(-500, 500);
  check<16, 16, 16, signed char, int, row_major, col_major>(-128, 127);
  check<8, 32, 16, unsigned char, int, col_major, row_major>(0, 255);
  check<8, 8, 4, double, double, row_major, row_major>(-999, 999);
  puts("PASS");
}
