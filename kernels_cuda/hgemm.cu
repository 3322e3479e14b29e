// A ladder for the tensor cores: C = A B, with factors in half precision and sums in single.
//
// Matrices are row-major. A block of eight warps makes 128 x 128 elements of C, and each warp
// 64 x 32 of those. m and n must be multiples of 128, and k of 16.
#include <mma.h>

namespace hgemm {

constexpr int kTile = 128, kThreads = 256;

// nvcc has these instructions from sm_80 on, and cuport has them on every device.
#if __CUDA_ARCH__ >= 800 || (defined(__CUDA_ARCH__) && defined(__CUPORT__))
#define HAS_INSTRUCTIONS

constexpr int kDepth = 16, kStages = 4, kWarpRows = 64, kWarpColumns = 32;

// One step along k. With the padding, eight rows start in different banks.
struct alignas(32) Stage {
  half a[kTile][kDepth + 8];
  half b[kDepth][kTile + 8];
};

__device__ int warp_row() { return threadIdx.x / 128 * kWarpRows; }
__device__ int warp_column() { return threadIdx.x / 32 % 4 * kWarpColumns; }

__device__ float* warp_corner(float* c, int n) {
  return c + (blockIdx.y * kTile + warp_row()) * n + blockIdx.x * kTile + warp_column();
}

__device__ unsigned shared_address(const half* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

template <bool kIsAsync> __device__ void copy_eight(half* to, const half* from) {
  if (kIsAsync)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from));
  else
    *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(from);
}

// Each thread copies eight elements of each factor.
template <bool kIsAsync>
__device__ void fill(Stage& stage, int n, int k, const half* a, const half* b, int start) {
  const int a_row = threadIdx.x / 2, a_column = threadIdx.x % 2 * 8;
  const int b_row = threadIdx.x / 16, b_column = threadIdx.x % 16 * 8;
  copy_eight<kIsAsync>(&stage.a[a_row][a_column],
                       a + (blockIdx.y * kTile + a_row) * k + start + a_column);
  copy_eight<kIsAsync>(&stage.b[b_row][b_column],
                       b + (start + b_row) * n + blockIdx.x * kTile + b_column);
}

// A warp's part of C, in tiles of 16 x 8.
struct Sums {
  static constexpr int kDown = kWarpRows / 16, kAcross = kWarpColumns / 8;
  float tiles[kDown][kAcross][4] = {};

  __device__ __forceinline__ void add(const Stage& stage) {
    const int row = threadIdx.x % 16, column = threadIdx.x % 32 / 16 * 8;
    unsigned b[kAcross][2];
#pragma unroll
    for (int j = 0; j < kAcross; j += 2)
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(b[j][0]), "=r"(b[j][1]), "=r"(b[j + 1][0]), "=r"(b[j + 1][1])
                   : "r"(shared_address(&stage.b[row][warp_column() + 8 * j + column])));
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
      unsigned a[4];
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3])
                   : "r"(shared_address(&stage.a[warp_row() + 16 * i + row][column])));
#pragma unroll
      for (int j = 0; j < kAcross; ++j)
        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                     "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                     : "+f"(tiles[i][j][0]), "+f"(tiles[i][j][1]), "+f"(tiles[i][j][2]),
                       "+f"(tiles[i][j][3])
                     : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[j][0]), "r"(b[j][1]));
    }
  }

  // Lane 4g + t has columns 2t and 2t + 1 of rows g and g + 8 of each tile.
  __device__ __forceinline__ void store(float* c, int n) const {
    float* first = warp_corner(c, n) + threadIdx.x % 32 / 4 * n + threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < 2 * kDown; ++i)
#pragma unroll
      for (int j = 0; j < kAcross; ++j)
        *reinterpret_cast<float2*>(first + 8 * i * n + 8 * j) =
            make_float2(tiles[i / 2][j][i % 2 * 2], tiles[i / 2][j][i % 2 * 2 + 1]);
  }
};
#endif

// Rung 1: CUDA's own fragments.
__global__ void __launch_bounds__(kThreads)
    with_wmma(int n, int k, const half* a, const half* b, float* c) {
#ifdef HAS_INSTRUCTIONS
  using namespace nvcuda::wmma;
  constexpr int kDown = kWarpRows / 16, kAcross = kWarpColumns / 16;
  __shared__ Stage stage;
  fragment<accumulator, 16, 16, 16, float> sums[kDown * kAcross];
#pragma unroll
  for (int i = 0; i < kDown * kAcross; ++i) fill_fragment(sums[i], 0.0f);
  for (int start = 0; start < k; start += kDepth) {
    fill<false>(stage, n, k, a, b, start);
    __syncthreads();
    fragment<matrix_b, 16, 16, 16, half, row_major> right[kAcross];
#pragma unroll
    for (int j = 0; j < kAcross; ++j)
      load_matrix_sync(right[j], &stage.b[0][warp_column() + 16 * j], kTile + 8);
#pragma unroll
    for (int i = 0; i < kDown; ++i) {
      fragment<matrix_a, 16, 16, 16, half, row_major> left;
      load_matrix_sync(left, stage.a[warp_row() + 16 * i], kDepth + 8);
#pragma unroll
      for (int j = 0; j < kAcross; ++j)
        mma_sync(sums[i * kAcross + j], left, right[j], sums[i * kAcross + j]);
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < kDown * kAcross; ++i)
    store_matrix_sync(warp_corner(c, n) + i / kAcross * 16 * n + i % kAcross * 16, sums[i], n,
                      mem_row_major);
#endif
}

// Rung 2: the instructions beneath those fragments.
__global__ void __launch_bounds__(kThreads)
    with_mma(int n, int k, const half* a, const half* b, float* c) {
#ifdef HAS_INSTRUCTIONS
  __shared__ Stage stage;
  Sums sums;
  for (int start = 0; start < k; start += kDepth) {
    fill<false>(stage, n, k, a, b, start);
    __syncthreads();
    sums.add(stage);
    __syncthreads();
  }
  sums.store(c, n);
#endif
}

// Rung 3: three steps are on their way to shared memory while one is multiplied.
__global__ void __launch_bounds__(kThreads)
    with_stages(int n, int k, const half* a, const half* b, float* c) {
#ifdef HAS_INSTRUCTIONS
  __shared__ Stage stages[kStages];
  Sums sums;
  const int steps = k / kDepth;
  // Past the end the groups are empty, so that the same number is always in flight.
  const auto request = [&](int step) {
    if (step < steps) fill<true>(stages[step % kStages], n, k, a, b, step * kDepth);
    asm volatile("cp.async.commit_group;");
  };
  for (int step = 0; step < kStages - 1; ++step) request(step);
  for (int step = 0; step < steps; ++step) {
    asm volatile("cp.async.wait_group %0;" ::"n"(kStages - 2));
    __syncthreads();
    request(step + kStages - 1);
    sums.add(stages[step % kStages]);
  }
  sums.store(c, n);
#endif
}

} // namespace hgemm

bool can_run_hgemm() {
#ifdef __CUPORT__
  return true;
#else
  cudaFuncAttributes attributes = {};
  cudaFuncGetAttributes(&attributes, hgemm::with_mma);
  return attributes.ptxVersion >= 80;
#endif
}

void launch_hgemm(int rung, int m, int n, int k, const void* a, const void* b, float* c) {
  using namespace hgemm;
  const dim3 grid(n / kTile, m / kTile);
  const auto kernel = rung == 0 ? with_wmma : rung == 1 ? with_mma : with_stages;
  kernel<<<grid, kThreads>>>(n, k, static_cast<const half*>(a), static_cast<const half*>(b), c);
}
