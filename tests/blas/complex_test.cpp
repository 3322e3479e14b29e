// The complex routines against OpenBLAS.
#define COMPLEX_ROUTINES
#include "tests/blas/arena.h"

namespace cuport::test {
namespace {

constexpr std::pair<int, int> kIncrements[] = {{1, 1}, {-2, 3}};
constexpr Scalar kAlpha = {1.5, -0.5}, kBeta = {-0.75, 0.25}, kZero = {0};
constexpr RealScalar kRealAlpha = {1.25}, kRealBeta = {-0.5};
constexpr cublasOperation_t kN = CUBLAS_OP_N, kT = CUBLAS_OP_T, kH = CUBLAS_OP_C;

template <class T> using Complex = Arena<T>;
TYPED_TEST_SUITE(Complex, ComplexPrecisions);

TYPED_TEST(Complex, UpdatesVectors) {
  for (const auto& [incx, incy] : kIncrements) {
    EXPECT_SAME_VECTORS(axpy, 1100, kAlpha, kA, incx, kB, incy);
    EXPECT_SAME_VECTORS(copy, 1100, kA, incx, kB, incy);
    EXPECT_SAME_VECTORS(swap, 1100, kA, incx, kB, incy);
    EXPECT_SAME_VECTORS(scal, 1100, kAlpha, kA, incy);
  }
  this->on_device(in_precision<TypeParam>(cublasCsscal, cublasZdscal), 70, kRealAlpha, kA, 2);
  this->on_host(in_precision<TypeParam>(cblas_csscal, cblas_zdscal), 70, kRealAlpha, kA, 2);
  this->compare();
}

TYPED_TEST(Complex, ReducesVectors) {
  const auto expect_near = [&](TypeParam found, TypeParam wanted) {
    EXPECT_LE(std::abs(found - wanted), this->tolerance(wanted));
  };
  typename TestFixture::OnDevice found;
  TypeParam wanted;
  this->on_device(CUBLAS(dotu), 1100, kA, -2, kB, 3, &found);
  this->on_host(CBLAS(dotu_sub), 1100, kA, -2, kB, 3, &wanted);
  expect_near({found.x, found.y}, wanted);
  this->on_device(CUBLAS(dotc_64), 1100, kA, 1, kB, 1, &found);
  this->on_host(CBLAS(dotc_sub), 1100, kA, 1, kB, 1, &wanted);
  expect_near({found.x, found.y}, wanted);
  this->on_device(in_precision<TypeParam>(cublasScnrm2, cublasDznrm2), 1100, kA, 2, &found.x);
  expect_near(found.x,
              this->on_host(in_precision<TypeParam>(cblas_scnrm2, cblas_dznrm2), 1100, kA, 2));
  this->on_device(in_precision<TypeParam>(cublasScasum, cublasDzasum), 1100, kA, 2, &found.x);
  expect_near(found.x,
              this->on_host(in_precision<TypeParam>(cblas_scasum, cblas_dzasum), 1100, kA, 2));
  // The sum of the parts' sizes counts, and not the modulus.
  this->host[40] = {0, 5};
  this->host[50] = {3, -3};
  std::int64_t index = -1;
  this->on_device(in_precision<TypeParam>(cublasIcamax_64, cublasIzamax_64), 1100, At{0}, 1,
                  &index);
  EXPECT_EQ(index, 51);
}

// Rotating the pair itself must leave its length and a zero.
TYPED_TEST(Complex, ConstructsAndAppliesRotations) {
  using Real = typename TestFixture::Real;
  ASSERT_EQ(cublasSetPointerMode(this->handle, CUBLAS_POINTER_MODE_DEVICE), CUBLAS_STATUS_SUCCESS);
  for (const TypeParam a : {TypeParam(3, -4), TypeParam(0)}) {
    const TypeParam b(0, 12), r = a == Real(0) ? b : a / Real(5) * Real(13);
    this->host[0] = this->host[4] = a;
    this->host[1] = this->host[5] = b;
    this->host[2] = 0;
    Real* const cosine = &this->device[2].x;
    this->on_device(CUBLAS(rotg), At{0}, At{1}, cosine, At{3});
    ASSERT_EQ(CUBLAS(rot)(this->handle, 1, this->device + 4, 1, this->device + 5, 1, cosine,
                          this->device + 3),
              CUBLAS_STATUS_SUCCESS);
    this->host[0] = this->host[4] = r;
    this->host[2] = a / r;
    this->host[3] = std::conj(b / r);
    this->host[5] = 0;
    this->compare();
  }
}

TYPED_TEST(Complex, MultipliesAndUpdatesWithVectors) {
  for (const auto& [incx, incy] : kIncrements) {
    for (const cublasOperation_t op : kOps) {
      EXPECT_SAME(gemv, op, 37, 70, kAlpha, kA, 41, kX, incx, kBeta, kY, incy);
      EXPECT_SAME(gbmv, op, 37, 70, 2, 5, kAlpha, kA, 9, kX, incx, kBeta, kY, incy);
    }
    EXPECT_SAME(geru, 37, 70, kAlpha, kX, incx, kY, incy, kA, 41);
    EXPECT_SAME(gerc, 37, 70, kAlpha, kX, incx, kY, incy, kA, 41);
    for (const cublasFillMode_t fill : kFills) {
      EXPECT_SAME(hemv, fill, 45, kAlpha, kA, 47, kX, incx, kBeta, kY, incy);
      EXPECT_SAME(hbmv, fill, 45, 3, kAlpha, kA, 6, kX, incx, kBeta, kY, incy);
      EXPECT_SAME(hpmv, fill, 45, kAlpha, kA, kX, incx, kBeta, kY, incy);
      EXPECT_SAME(her, fill, 45, kRealAlpha, kX, incx, kA, 47);
      EXPECT_SAME(hpr, fill, 45, kRealAlpha, kX, incx, kA);
      EXPECT_SAME(her2, fill, 45, kAlpha, kX, incx, kY, incy, kA, 47);
      EXPECT_SAME(hpr2, fill, 45, kAlpha, kX, incx, kY, incy, kA);
    }
  }
}

// CBLAS lacks these, but has the same with a matrix for the vector.
TYPED_TEST(Complex, TakesSymmetricMatricesWithVectors) {
  const Scalar one = {1};
  for (const cublasFillMode_t fill : kFills) {
    this->on_device(CUBLAS(symv), fill, 45, kAlpha, kA, 47, kX, 1, kBeta, kY, 1);
    this->on_host(CBLAS(symm), CblasColMajor, kSides[0], fill, 45, 1, kAlpha, kA, 47, kX, 45, kBeta,
                  kY, 45);
    this->compare();
    this->on_device(CUBLAS(syr), fill, 45, kAlpha, kX, 1, kA, 47);
    this->on_host(CBLAS(syrk), CblasColMajor, fill, kN, 45, 1, kAlpha, kX, 45, one, kA, 47);
    this->compare();
    this->on_device(CUBLAS(syr2), fill, 45, kAlpha, kX, 1, kY, 1, kA, 47);
    this->on_host(CBLAS(syr2k), CblasColMajor, fill, kN, 45, 1, kAlpha, kX, 45, kY, 45, one, kA,
                  47);
    this->compare();
  }
}

TYPED_TEST(Complex, MultipliesMatrices) {
  for (const cublasOperation_t op_a : kOps)
    for (const cublasOperation_t op_b : kOps)
      EXPECT_SAME(gemm, op_a, op_b, 37, 21, 50, kAlpha, kA, 53, kB, 51, kBeta, kC, 39);
  this->poison(kC, 39 * 21);
  EXPECT_SAME(gemm, kN, kN, 37, 21, 50, kAlpha, kA, 53, kB, 51, kZero, kC, 39);
  this->poison(kB, 100);
  this->on_device(CUBLAS(gemm3m), kN, kN, 37, 21, 50, kZero, kA, 53, kB, 51, kBeta, kC, 37);
  this->on_host(CBLAS(scal), 37 * 21, kBeta, kC, 1);
  this->compare();
  for (const bool by_pointers : {false, true}) {
    if (by_pointers)
      this->on_device(CUBLAS(gemmBatched_64), kH, kT, 5, 7, 3, kAlpha, this->table(kA, {0, 0}), 4,
                      this->table(kB, {0, 30}), 7, kBeta, this->table(kC, {0, 50}), 6, 2);
    else
      this->on_device(CUBLAS(gemmStridedBatched), kH, kT, 5, 7, 3, kAlpha, kA, 4, 0LL, kB, 7, 30LL,
                      kBeta, kC, 6, 50LL, 2);
    for (const int i : {0, 1})
      this->on_host(CBLAS(gemm), CblasColMajor, kH, kT, 5, 7, 3, kAlpha, kA, 4,
                    At{kB.offset + 30 * i}, 7, kBeta, At{kC.offset + 50 * i}, 6);
    this->compare();
  }
}

TYPED_TEST(Complex, MultipliesMirroredMatrices) {
  for (const cublasFillMode_t fill : kFills) {
    for (const cublasSideMode_t side : kSides) {
      EXPECT_SAME(symm, side, fill, 37, 21, kAlpha, kA, 53, kB, 51, kBeta, kC, 39);
      EXPECT_SAME(hemm, side, fill, 37, 21, kAlpha, kA, 53, kB, 51, kBeta, kC, 39);
    }
    for (const bool flips : {false, true}) {
      EXPECT_SAME(syrk, fill, flips ? kT : kN, 37, 21, kAlpha, kA, 53, kBeta, kC, 39);
      EXPECT_SAME(syr2k, fill, flips ? kT : kN, 37, 21, kAlpha, kA, 53, kB, 51, kBeta, kC, 39);
      EXPECT_SAME(herk, fill, flips ? kH : kN, 37, 21, kRealAlpha, kA, 53, kRealBeta, kC, 39);
      EXPECT_SAME(her2k, fill, flips ? kH : kN, 37, 21, kAlpha, kA, 53, kB, 51, kRealBeta, kC, 39);
    }
  }
}

TYPED_TEST(Complex, MultipliesAndSolvesWithTriangles) {
  const int m = 37, n = 35;
  const auto make_solvable = [&] { this->make_solvable(m, [](int i) { return 54 * i; }); };
  for (const cublasFillMode_t fill : kFills) {
    for (const cublasOperation_t op : kOps) {
      const cublasDiagType_t diag = kDiagonals[op == kT];
      EXPECT_SAME(trmv, fill, op, diag, m, kA, 53, kX, -2);
      EXPECT_SAME(tbmv, fill, op, diag, m, 3, kA, 6, kX, 1);
      EXPECT_SAME(tpmv, fill, op, diag, m, kA, kX, 1);
      make_solvable();
      EXPECT_SAME(trsv, fill, op, diag, m, kA, 53, kX, -2);
      for (const cublasSideMode_t side : kSides) {
        this->on_device(CUBLAS(trmm), side, fill, op, diag, m, n, kAlpha, kA, 53, kB, 51, kB, 51);
        this->on_host(CBLAS(trmm), CblasColMajor, side, fill, op, diag, m, n, kAlpha, kA, 53, kB,
                      51);
        this->compare();
        make_solvable();
        EXPECT_SAME(trsm, side, fill, op, diag, m, n, kAlpha, kA, 53, kB, 51);
      }
    }
  }
}

TYPED_TEST(Complex, AddsAndScalesMatrices) {
  const TypeParam alpha(kAlpha.value, kAlpha.imaginary), beta(kBeta.value, kBeta.imaginary);
  this->on_device(CUBLAS(geam), kH, kT, 9, 5, kAlpha, kA, 6, kBeta, kB, 7, kC, 10);
  for (int j = 0; j < 5; ++j)
    for (int i = 0; i < 9; ++i)
      this->at(kC, i, j, 10) =
          alpha * std::conj(this->at(kA, j, i, 6)) + beta * this->at(kB, j, i, 7);
  this->compare();
  this->on_device(CUBLAS(dgmm), kSides[1], 9, 5, kA, 11, kX, 2, kC, 10);
  for (int j = 0; j < 5; ++j)
    for (int i = 0; i < 9; ++i)
      this->at(kC, i, j, 10) = this->at(kA, i, j, 11) * this->at(kX, 0, j, 2);
  this->compare();
}

} // namespace
} // namespace cuport::test
