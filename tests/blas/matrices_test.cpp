// Level 3, the batched forms and cuBLAS's extensions, against OpenBLAS or a plain loop.
#include "libraries/blas/clblast.h"
#include "runtime_shim/interop/interop.h"
#include "tests/blas/arena.h"

namespace cuport::test {
namespace {

constexpr Scalar kAlpha = {1.5}, kBeta = {-0.75}, kZero = {0};
constexpr cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T;

// Gives the device what CLBlast 1.5.3 has for RTX 20 cards, and has even small products take the
// kernel for large ones. The tests that follow it in the same process meet those parameters.
TEST(Turing, LendsItsParameters) {
  const auto set = reinterpret_cast<decltype(&CLBlastOverrideParameters)>(
      cuport::blas::clblast_symbol("CLBlastOverrideParameters"));
  const cl_device_id device = cuport::interop::capabilities().id;
  std::array names = {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB",
                      "NDIMC", "NWG",  "SA",  "SB",  "STRM",  "STRN",  "VWM", "VWN"};
  const std::size_t values[] = {1, 1, 1, 1, 16, 16, 16, 16, 16, 32, 0, 0, 0, 0, 1, 1}, least = 4;
  const char* threshold = "XGEMM_MIN_INDIRECT_SIZE";
  ASSERT_EQ(set(device, "Xgemm", CLBlastPrecisionDouble, names.size(), names.data(), values), 0);
  ASSERT_EQ(set(device, "GemmRoutine", CLBlastPrecisionDouble, 1, &threshold, &least), 0);
}

template <class T> class Level3 : public Arena<T> {
protected:
  // One product of a batch in which each is 5 x 7 x 3.
  void small_product(int a, int b, int c) {
    this->on_host(in_precision<T>(cblas_sgemm, cblas_dgemm), CblasColMajor, kN, kT, 5, 7, 3, kAlpha,
                  At{kA.offset + a}, 6, At{kB.offset + b}, 7, kBeta, At{kC.offset + c}, 5);
  }

  void make_triangle_solvable(int order, int ld) {
    this->make_solvable(order, [ld](int i) { return i + i * ld; });
  }

  static constexpr cudaDataType kType = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_64F;
  static constexpr cublasComputeType_t kCompute =
      std::is_same_v<T, float> ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F;
};
TYPED_TEST_SUITE(Level3, Precisions);

TYPED_TEST(Level3, MultipliesGeneralMatrices) {
  for (const cublasOperation_t op_a : kOps)
    for (const cublasOperation_t op_b : kOps)
      EXPECT_SAME(gemm, op_a, op_b, 37, 21, 50, kAlpha, kA, 53, kB, 51, kBeta, kC, 39);
  // Whole tiles, for which CLBlast takes no more scratch than it may.
  EXPECT_SAME(gemm, kN, kN, 32, 96, 32, kAlpha, kA, 32, kB, 32, kBeta, kC, 32);
  EXPECT_SAME(gemm, kN, kN, 37, 21, 0, kAlpha, kA, 53, kB, 51, kBeta, kC, 39);
  EXPECT_SAME(gemm, kN, kN, 0, 21, 50, kAlpha, kA, 53, kB, 51, kBeta, kC, 39);
}

TYPED_TEST(Level3, DoesNotReadWhatAZeroMultiplies) {
  this->poison(kC, 39 * 21);
  EXPECT_SAME(gemm, kN, kN, 37, 21, 50, kAlpha, kA, 53, kB, 51, kZero, kC, 39);
  this->poison(kC, 39 * 21);
  EXPECT_SAME(symm, kSides[0], kFills[0], 37, 21, kAlpha, kA, 53, kB, 51, kZero, kC, 39);
  this->poison(kC, 39 * 37);
  EXPECT_SAME(syrk, kFills[0], kN, 37, 21, kAlpha, kA, 53, kZero, kC, 39);
  this->poison(kA, 100);
  this->on_device(CUBLAS(gemm), kN, kN, 37, 21, 50, kZero, kA, 53, kB, 51, kBeta, kC, 37);
  this->on_host(CBLAS(scal), 37 * 21, kBeta, kC, 1);
  this->compare();
}

TYPED_TEST(Level3, MultipliesStridedBatches) {
  for (const long long stride_b : {0, 25}) {
    this->on_device(CUBLAS(gemmStridedBatched), kN, kT, 5, 7, 3, kAlpha, kA, 6, 19LL, kB, 7,
                    stride_b, kBeta, kC, 5, 40LL, 9);
    for (int i = 0; i < 9; ++i) this->small_product(19 * i, static_cast<int>(stride_b) * i, 40 * i);
    this->compare();
  }
}

TYPED_TEST(Level3, MultipliesBatchesOfWholeTiles) {
  constexpr int kOrder = 32, kStride = kOrder * kOrder + 8;
  this->on_device(CUBLAS(gemmStridedBatched), kT, kT, kOrder, kOrder, kOrder, kAlpha, kA, kOrder,
                  1LL * kStride, kB, kOrder, 0LL, kBeta, kC, kOrder, 1LL * kStride, 2);
  for (const int at : {0, kStride})
    this->on_host(CBLAS(gemm), CblasColMajor, kT, kT, kOrder, kOrder, kOrder, kAlpha,
                  At{kA.offset + at}, kOrder, kB, kOrder, kBeta, At{kC.offset + at}, kOrder);
  this->compare();
}

TYPED_TEST(Level3, MultipliesBatchesOfPointers) {
  // Evenly spaced upward, then downward, then neither.
  const std::vector<int> a = {0, 20, 40, 300, 200, 100, 7}, b = {0, 0, 0, 30, 60, 90, 500};
  const std::vector<int> c = {0, 40, 80, 500, 450, 400, 200};
  this->on_device(CUBLAS(gemmBatched), kN, kT, 5, 7, 3, kAlpha, this->table(kA, a), 6,
                  this->table(kB, b), 7, kBeta, this->table(kC, c), 5, 7);
  for (int i = 0; i < 7; ++i) this->small_product(a[i], b[i], c[i]);
  this->compare();
}

TYPED_TEST(Level3, MultipliesThroughTheTypedInterface) {
  const TypeParam alpha = kAlpha.value, beta = kBeta.value;
  TypeParam *a = this->device + kA.offset, *b = this->device + kB.offset,
            *c = this->device + kC.offset;
  const cudaDataType type = this->kType;
  const auto table = [&](At base) { return reinterpret_cast<void**>(this->table(base, {0})); };
  this->upload();
  EXPECT_EQ(cublasGemmEx(this->handle, kN, kT, 5, 7, 3, &alpha, a, type, 6, b, type, 7, &beta, c,
                         type, 5, this->kCompute, CUBLAS_GEMM_DEFAULT),
            0);
  EXPECT_EQ(cublasGemmEx(this->handle, kN, kT, 5, 7, 3, &alpha, a, type, 6, b, type, 7, &beta, c,
                         type, 5, type, CUBLAS_GEMM_DEFAULT),
            0);
  EXPECT_EQ(cublasGemmBatchedEx(this->handle, kN, kT, 5, 7, 3, &alpha, table(kA), type, 6,
                                table(kB), type, 7, &beta, table(kC), type, 5, 1, this->kCompute,
                                CUBLAS_GEMM_DEFAULT),
            0);
  EXPECT_EQ(cublasGemmStridedBatchedEx(this->handle, kN, kT, 5, 7, 3, &alpha, a, type, 6, 20, b,
                                       type, 7, 30, &beta, c, type, 5, 40, 2, this->kCompute,
                                       CUBLAS_GEMM_DEFAULT),
            0);
  for (int call = 0; call < 4; ++call) this->small_product(0, 0, 0);
  this->small_product(20, 30, 40);
  if constexpr (std::is_same_v<TypeParam, float>) {
    EXPECT_EQ(cublasSgemmEx(this->handle, kN, kT, 5, 7, 3, &alpha, a, type, 6, b, type, 7, &beta, c,
                            type, 5),
              0);
    this->small_product(0, 0, 0);
  }
  this->compare();
}

TYPED_TEST(Level3, MultipliesSymmetricMatrices) {
  for (const cublasFillMode_t fill : kFills) {
    for (const cublasSideMode_t side : kSides)
      EXPECT_SAME(symm, side, fill, 37, 21, kAlpha, kA, 53, kB, 51, kBeta, kC, 39);
    for (const cublasOperation_t op : kOps) {
      EXPECT_SAME(syrk, fill, op, 37, 21, kAlpha, kA, 53, kBeta, kC, 39);
      EXPECT_SAME(syr2k, fill, op, 37, 21, kAlpha, kA, 53, kB, 51, kBeta, kC, 39);
      // With B a copy of A, syrkx is syrk.
      std::copy_n(&this->host[kA.offset], 3000, &this->host[kB.offset]);
      this->on_device(CUBLAS(syrkx), fill, op, 37, 21, kAlpha, kA, 53, kB, 53, kBeta, kC, 39);
      this->on_host(CBLAS(syrk), CblasColMajor, fill, op, 37, 21, kAlpha, kA, 53, kBeta, kC, 39);
      this->compare();
    }
    EXPECT_SAME(syrk, fill, kN, 37, 0, kAlpha, kA, 53, kBeta, kC, 39);
  }
}

TYPED_TEST(Level3, MultipliesAndSolvesWithTriangles) {
  const int m = 37, n = 21;
  for (const cublasSideMode_t side : kSides) {
    for (const cublasFillMode_t fill : kFills) {
      for (const cublasOperation_t op : {kN, kT}) {
        for (const cublasDiagType_t diag : kDiagonals) {
          this->on_device(CUBLAS(trmm), side, fill, op, diag, m, n, kAlpha, kA, 53, kB, 51, kC, 39);
          for (int j = 0; j < n; ++j)
            std::copy_n(&this->at(kB, 0, j, 51), m, &this->at(kC, 0, j, 39));
          this->on_host(CBLAS(trmm), CblasColMajor, side, fill, op, diag, m, n, kAlpha, kA, 53, kC,
                        39);
          this->compare();
          this->make_triangle_solvable(m, 53);
          EXPECT_SAME(trsm, side, fill, op, diag, m, n, kAlpha, kA, 53, kB, 51);
        }
      }
    }
  }
  this->make_triangle_solvable(m, 53);
  this->on_device(CUBLAS(trsmBatched), kSides[0], kFills[0], kN, kDiagonals[0], 9, 4, kAlpha,
                  this->table(kA, {0, 54}), 53, this->table(kB, {100, 0}), 11, 2);
  for (const int i : {0, 1})
    this->on_host(CBLAS(trsm), CblasColMajor, kSides[0], kFills[0], kN, kDiagonals[0], 9, 4, kAlpha,
                  At{kA.offset + 54 * i}, 53, At{kB.offset + 100 - 100 * i}, 11);
  this->compare();
}

TYPED_TEST(Level3, AddsAndTransposes) {
  const int m = 37, n = 21;
  for (const cublasOperation_t op : kOps) {
    this->on_device(CUBLAS(geam), op, kN, m, n, kAlpha, kA, 53, kBeta, kC, 39, kC, 39);
    for (int j = 0; j < n; ++j)
      for (int i = 0; i < m; ++i)
        this->at(kC, i, j, 39) =
            kAlpha.value * (op == kN ? this->at(kA, i, j, 53) : this->at(kA, j, i, 53)) +
            kBeta.value * this->at(kC, i, j, 39);
    this->compare();
  }
  this->poison(kA, 100);
  this->on_device(CUBLAS(geam), kN, kT, m, n, kZero, kA, 53, Scalar{1}, kB, 51, kC, 39);
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < m; ++i) this->at(kC, i, j, 39) = this->at(kB, j, i, 51);
  this->compare();
}

TYPED_TEST(Level3, ScalesRowsAndColumns) {
  const int m = 37, n = 21;
  for (const cublasSideMode_t side : kSides) {
    for (const int incx : {2, 0, -1}) {
      this->on_device(CUBLAS(dgmm), side, m, n, kA, 53, kX, incx, kC, 39);
      const bool left = side == CUBLAS_SIDE_LEFT;
      const int first = kX.offset + (incx < 0 ? (left ? m : n) - 1 : 0);
      for (int j = 0; j < n; ++j)
        for (int i = 0; i < m; ++i)
          this->at(kC, i, j, 39) =
              this->at(kA, i, j, 53) * this->host[first + incx * (left ? i : j)];
      this->compare();
    }
  }
}

} // namespace
} // namespace cuport::test
