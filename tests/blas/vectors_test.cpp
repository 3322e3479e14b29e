// Levels 1 and 2 against OpenBLAS.
#include "tests/blas/arena.h"

namespace cuport::test {
namespace {

constexpr std::pair<int, int> kIncrements[] = {{1, 1}, {2, 3}, {-2, 1}, {3, -1}};
constexpr Scalar kAlpha = {1.5}, kBeta = {-0.75}, kZero = {0};

template <class T> using Level1 = Arena<T>;
template <class T> using Level2 = Arena<T>;
TYPED_TEST_SUITE(Level1, Precisions);
TYPED_TEST_SUITE(Level2, Precisions);

TYPED_TEST(Level1, UpdatesVectors) {
  const int n = 1300;
  for (const auto& [incx, incy] : kIncrements) {
    EXPECT_SAME_VECTORS(axpy, n, kAlpha, kA, incx, kB, incy);
    EXPECT_SAME_VECTORS(copy, n, kA, incx, kB, incy);
    EXPECT_SAME_VECTORS(swap, n, kA, incx, kB, incy);
    EXPECT_SAME_VECTORS(scal, n, kAlpha, kA, incx);
    EXPECT_SAME_VECTORS(rot, n, kA, incx, kB, incy, Scalar{0.6}, Scalar{0.8});
  }
  EXPECT_SAME_VECTORS(axpy, n, kAlpha, kA, 0, kB, 1);
  EXPECT_SAME_VECTORS(copy, n, kA, 0, kB, 2);
  EXPECT_SAME_VECTORS(axpy, -1, kAlpha, kA, 1, kB, 1);
}

TYPED_TEST(Level1, ReducesVectors) {
  TypeParam found = 0;
  const auto expect_found = [&](TypeParam wanted) {
    EXPECT_NEAR(found, wanted, this->tolerance(wanted));
    this->compare();
  };
  for (const int n : {0, 1, 1300}) {
    for (const auto& [incx, incy] : kIncrements) {
      this->on_device(CUBLAS(dot), n, kA, incx, kB, incy, &found);
      expect_found(this->on_host(CBLAS(dot), n, kA, incx, kB, incy));
      this->on_device(CUBLAS(asum), n, kA, incx, &found);
      expect_found(incx < 0 ? 0 : this->on_host(CBLAS(asum), n, kA, incx));
      this->on_device(CUBLAS(nrm2), n, kA, incx, &found);
      expect_found(incx < 0 ? 0 : this->on_host(CBLAS(nrm2), n, kA, incx));
    }
  }
}

TYPED_TEST(Level1, DenseVectorsMayStartAndEndAnywhere) {
  for (const int n : {1, 3, 4, 1027, 4999})
    for (const int start : {0, 1, 2, 4}) {
      const At x = {4}, y = {5008 + start};
      TypeParam found = 0;
      this->on_device(CUBLAS(dot), n, x, 1, y, 1, &found);
      const TypeParam wanted = this->on_host(CBLAS(dot), n, x, 1, y, 1);
      EXPECT_NEAR(found, wanted, this->tolerance(n));
      EXPECT_SAME_VECTORS(axpy, n, kAlpha, x, 1, y, 1);
    }
}

TYPED_TEST(Level1, NormNeitherOverflowsNorUnderflows) {
  using Limits = std::numeric_limits<TypeParam>;
  for (const TypeParam size : {Limits::max() / 8, Limits::min() * 8}) {
    this->host[0] = 3 * size;
    this->host[1] = -4 * size;
    TypeParam found = 0;
    this->on_device(CUBLAS(nrm2), 2, At{0}, 1, &found);
    EXPECT_NEAR(found / size, 5, this->tolerance(5));
  }
}

TYPED_TEST(Level1, FindsTheFirstExtremeCountingFromOne) {
  const auto largest = in_precision<TypeParam>(cublasIsamax, cublasIdamax);
  const auto smallest = in_precision<TypeParam>(cublasIsamin, cublasIdamin);
  for (const int place : {700, 701, 2900}) this->host[1 + 2 * place] = place % 2 ? 9 : -9;
  for (const int place : {1100, 1356, 4000}) this->host[1 + 2 * place] = 0;
  this->host[2] = 20; // Between the elements.
  int found = -1;
  this->on_device(largest, 5000, At{1}, 2, &found);
  EXPECT_EQ(found, 701);
  this->on_device(smallest, 5000, At{1}, 2, &found);
  EXPECT_EQ(found, 1101);
  this->on_device(largest, 0, At{1}, 2, &found);
  EXPECT_EQ(found, 0);
}

TYPED_TEST(Level1, ConstructsRotationsInDeviceMemory) {
  ASSERT_EQ(cublasSetPointerMode(this->handle, CUBLAS_POINTER_MODE_DEVICE), CUBLAS_STATUS_SUCCESS);
  for (const auto& [a, b] : {std::pair{3, -4}, {-4, 3}, {0, 2}, {2, 0}, {0, 0}}) {
    this->host[0] = a;
    this->host[1] = b;
    EXPECT_SAME_VECTORS(rotg, At{0}, At{1}, At{2}, At{3});
  }
  for (const int flag : {-2, -1, 0, 1}) {
    this->host[kResult.offset] = flag;
    EXPECT_SAME_VECTORS(rotm, 100, kA, 2, kB, -1, kResult);
  }
}

// Libraries scale the matrix differently, so this checks what defines it.
TYPED_TEST(Level1, ModifiedRotationClearsYAndKeepsTheNorm) {
  using Four = std::array<TypeParam, 4>;
  for (const Four& given :
       {Four{2, 3, 5, 1}, Four{2, 3, 1, 5}, Four{1e9, 1e-9, 1, 2}, Four{2, 3, 5, 0}}) {
    auto [d1, d2, x1, y1] = given;
    TypeParam param[5] = {}, x = x1, y = y1;
    const TypeParam norm = d1 * x * x + d2 * y * y;
    ASSERT_EQ(CUBLAS(rotmg)(this->handle, &d1, &d2, &x1, &y1, param), CUBLAS_STATUS_SUCCESS);
    CBLAS(rotm)(1, &x, 1, &y, 1, param);
    EXPECT_NEAR(x, x1, this->tolerance(x1));
    EXPECT_NEAR(y, 0, this->tolerance(0));
    EXPECT_NEAR(d1 * x * x, norm, this->tolerance(norm));
    EXPECT_LT(d1, 0x1p24);
  }
}

TYPED_TEST(Level1, TakesScalarsAndGivesResultsOnTheDevice) {
  ASSERT_EQ(cublasSetPointerMode(this->handle, CUBLAS_POINTER_MODE_DEVICE), CUBLAS_STATUS_SUCCESS);
  TypeParam* const host = this->host.data();
  this->on_device(CUBLAS(dot), 50, kA, 1, kB, 1, kResult);
  host[kResult.offset] = this->on_host(CBLAS(dot), 50, kA, 1, kB, 1);
  // The result is the next call's factor, with no wait between them.
  ASSERT_EQ(CUBLAS(axpy)(this->handle, 50, this->device + kResult.offset, this->device, 1,
                         this->device + 100, 1),
            CUBLAS_STATUS_SUCCESS);
  CBLAS(axpy)(50, host[kResult.offset], host, 1, host + 100, 1);
  this->compare();
}

TYPED_TEST(Level2, MultipliesByGeneralMatrices) {
  for (const auto& [incx, incy] : kIncrements) {
    for (const cublasOperation_t op : kOps) {
      EXPECT_SAME(gemv, op, 37, 70, kAlpha, kA, 41, kX, incx, kBeta, kY, incy);
      EXPECT_SAME(gbmv, op, 37, 70, 2, 5, kAlpha, kA, 9, kX, incx, kBeta, kY, incy);
    }
  }
  this->poison(kY, 37);
  EXPECT_SAME(gemv, CUBLAS_OP_N, 37, 70, kAlpha, kA, 41, kX, 1, kZero, kY, 1);
  this->poison(kA, 100);
  EXPECT_SAME(gemv, CUBLAS_OP_N, 37, 70, kZero, kA, 41, kX, 1, kBeta, kY, 1);
}

TYPED_TEST(Level2, MultipliesBatches) {
  for (const cublasOperation_t op : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    for (const bool by_pointers : {false, true}) {
      if (by_pointers)
        this->on_device(CUBLAS(gemvBatched), op, 9, 14, kAlpha, this->table(kA, {0, 200, 400}), 11,
                        this->table(kX, {0, 0, 0}), -2, kBeta, this->table(kY, {0, 50, 100}), 3, 3);
      else
        this->on_device(CUBLAS(gemvStridedBatched), op, 9, 14, kAlpha, kA, 11, 200LL, kX, -2, 0LL,
                        kBeta, kY, 3, 50LL, 3);
      for (int i = 0; i < 3; ++i)
        this->on_host(CBLAS(gemv), CblasColMajor, op, 9, 14, kAlpha, At{kA.offset + 200 * i}, 11,
                      kX, -2, kBeta, At{kY.offset + 50 * i}, 3);
      this->compare();
    }
  }
}

TYPED_TEST(Level2, PacksAndUnpacksTriangles) {
  for (const cublasFillMode_t fill : kFills) {
    for (const bool packs : {false, true}) {
      if (packs)
        this->on_device(CUBLAS(trttp), fill, 9, kA, 11, kB);
      else
        this->on_device(CUBLAS(tpttr), fill, 9, kB, kA, 11);
      TypeParam* packed = &this->host[kB.offset];
      for (int j = 0; j < 9; ++j)
        for (int i = fill == kFills[0] ? j : 0; i <= (fill == kFills[0] ? 8 : j); ++i, ++packed)
          (packs ? *packed : this->at(kA, i, j, 11)) = packs ? this->at(kA, i, j, 11) : *packed;
      this->compare();
    }
  }
}

TYPED_TEST(Level2, MultipliesBySymmetricMatrices) {
  for (const auto& [incx, incy] : kIncrements) {
    for (const cublasFillMode_t fill : kFills) {
      EXPECT_SAME(symv, fill, 45, kAlpha, kA, 47, kX, incx, kBeta, kY, incy);
      EXPECT_SAME(sbmv, fill, 45, 3, kAlpha, kA, 6, kX, incx, kBeta, kY, incy);
      EXPECT_SAME(spmv, fill, 45, kAlpha, kA, kX, incx, kBeta, kY, incy);
    }
  }
}

TYPED_TEST(Level2, UpdatesMatrices) {
  for (const auto& [incx, incy] : kIncrements) {
    EXPECT_SAME(ger, 37, 70, kAlpha, kX, incx, kY, incy, kA, 41);
    for (const cublasFillMode_t fill : kFills) {
      EXPECT_SAME(syr, fill, 45, kAlpha, kX, incx, kA, 47);
      EXPECT_SAME(spr, fill, 45, kAlpha, kX, incx, kA);
      EXPECT_SAME(syr2, fill, 45, kAlpha, kX, incx, kY, incy, kA, 47);
      EXPECT_SAME(spr2, fill, 45, kAlpha, kX, incx, kY, incy, kA);
    }
  }
}

TYPED_TEST(Level2, MultipliesAndSolvesWithTriangles) {
  const int n = 45, k = 3;
  const auto weigh = [&](auto place_of) { this->make_solvable(n, place_of); };
  for (const cublasFillMode_t fill : kFills) {
    const bool upper = fill == CUBLAS_FILL_MODE_UPPER;
    for (const cublasOperation_t op : kOps) {
      for (const cublasDiagType_t diag : kDiagonals) {
        for (const int incx : {1, -2}) {
          EXPECT_SAME(trmv, fill, op, diag, n, kA, 47, kX, incx);
          EXPECT_SAME(tbmv, fill, op, diag, n, k, kA, 6, kX, incx);
          EXPECT_SAME(tpmv, fill, op, diag, n, kA, kX, incx);
          weigh([](int j) { return 48 * j; });
          EXPECT_SAME(trsv, fill, op, diag, n, kA, 47, kX, incx);
          weigh([&](int j) { return 6 * j + (upper ? k : 0); });
          EXPECT_SAME(tbsv, fill, op, diag, n, k, kA, 6, kX, incx);
          weigh([&](int j) { return j + j * (upper ? j + 1 : 2 * n - j - 1) / 2; });
          EXPECT_SAME(tpsv, fill, op, diag, n, kA, kX, incx);
        }
      }
    }
  }
}

} // namespace
} // namespace cuport::test
