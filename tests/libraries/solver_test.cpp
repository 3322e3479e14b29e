// cuSOLVER against LAPACK, which OpenBLAS has too.
#include "tests/libraries/arrays.h"

#include <cusolverDn.h>

using cuport::testing::Number;
extern "C" {
void zpotrf_(const char* fill, const int* n, Number* a, const int* lda, int* info, size_t length);
void zgetrf_(const int* m, const int* n, Number* a, const int* lda, int* pivots, int* info);
void zgeqr2_(const int* m, const int* n, Number* a, const int* lda, Number* tau, Number* work,
             int* info);
void zung2r_(const int* m, const int* n, const int* k, Number* a, const int* lda, const Number* tau,
             Number* work, int* info);
}

namespace cuport::testing {
namespace {

constexpr int kPadding = 2;

class Solver : public TypedTest {
protected:
  Solver() { EXPECT_OK(cusolverDnCreate(&handle_)); }
  ~Solver() override { cusolverDnDestroy(handle_); }

  Array stored(const Matrix& a) const { return array(a.padded(kPadding)); }
  ::testing::AssertionResult holds(const Array& got, const Matrix& wanted) const {
    return are_close(got.numbers(), wanted.padded(kPadding), 300 * type_.epsilon());
  }
  int* info() { return (info_ = Buffer(std::vector{-7})).get<int>(); }
  int last_info() const { return info_.read<int>()[0]; }

  // Well conditioned, and with one clear pivot in each column.
  Matrix dominant(int m, int n, bool shuffles) {
    Matrix a = matrix(m, n);
    for (int i = 0; i < std::min(m, n); ++i) a(i, i) += std::max(m, n) / 2.0 + 8;
    for (int i = 0; shuffles && i < m; ++i)
      for (int j = 0, other = below(m); j < n; ++j) std::swap(a(i, j), a(other, j));
    return a;
  }

  cusolverDnHandle_t handle_ = nullptr;
  Buffer info_{std::vector{0}};
  int size_ = 0;
};
FOR_EACH_TYPE(Solver);

TEST_P(Solver, FactorsByCholesky) {
  // The last reaches cuBLAS, and the slow one splits a triangle for it.
  const int large = wants_slow_tests() ? 2200 : 550;
  for (const int n : {1, 32, 77, type_.is_complex ? 300 : large})
    for (const auto fill : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
      const Matrix root = dominant(n, n, false), x = matrix(n, 3), a = product(root, root.with(2));
      Matrix half = a;
      for (int j = 0; j < n; ++j)
        for (int i = 0; i < j; ++i) (fill == CUBLAS_FILL_MODE_LOWER ? half(i, j) : half(j, i)) = 5;
      const Array factor = stored(half), b = stored(product(a, x));
      const int ld = n + kPadding;
#define POTRF(P, T)                                                                                \
  cusolverDn##P##potrf_bufferSize(handle_, fill, n, factor.get<T>(), ld, &size_) +                 \
      cusolverDn##P##potrf(handle_, fill, n, factor.get<T>(), ld, nullptr, size_, info())
#define POTRS(P, T)                                                                                \
  cusolverDn##P##potrs(handle_, fill, n, 3, factor.get<T>(), ld, b.get<T>(), ld, info())
      ASSERT_OK(IN_TYPE(POTRF));
      int status = -1;
      zpotrf_(fill == CUBLAS_FILL_MODE_LOWER ? "L" : "U", &n, half.values.data(), &n, &status, 1);
      EXPECT_EQ(last_info(), status);
      EXPECT_TRUE(holds(factor, half)) << n;
      ASSERT_OK(IN_TYPE(POTRS));
      EXPECT_TRUE(holds(b, x)) << n;
    }
}

TEST_P(Solver, FactorsByLu) {
  for (const auto& [rows, columns] : {std::pair{1, 1},
                                      {5, 40},
                                      {700, 19},
                                      {1100, 37},
                                      {4096, 18},
                                      {8200, 11},
                                      {45, 45},
                                      {270, 270}}) {
    const int m = rows, n = columns, ld = m + kPadding;
    const Matrix a = dominant(m, n, true), x = matrix(n, 3);
    std::vector<int> wanted_pivots(std::min(m, n));
    const Array factors = stored(a);
    const Buffer pivots(wanted_pivots);
#define GETRF(P, T)                                                                                \
  cusolverDn##P##getrf(handle_, m, n, factors.get<T>(), ld, nullptr, pivots.get<int>(), info())
#define GETRS(P, T)                                                                                \
  cusolverDn##P##getrs(handle_, op, n, 3, factors.get<T>(), ld, pivots.get<int>(), b.get<T>(), ld, \
                       info())
    ASSERT_OK(IN_TYPE(GETRF));
    Matrix wanted = a;
    int status = -1;
    zgetrf_(&m, &n, wanted.values.data(), &m, wanted_pivots.data(), &status);
    EXPECT_EQ(last_info(), status);
    EXPECT_EQ(pivots.read<int>(), wanted_pivots);
    EXPECT_TRUE(holds(factors, wanted)) << m;
    if (m != n) continue;
    for (const auto op : {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}) {
      const Array b = stored(product(a.with(op), x));
      ASSERT_OK(IN_TYPE(GETRS));
      EXPECT_TRUE(holds(b, x)) << m << ", operation " << op;
    }
  }
}

// Rows that are exchanged again and again, and many candidates of one size.
TEST_P(Solver, FactorsByLuWhereNoPivotStandsOut) {
  for (const int m : {40, 1500}) {
    const int n = 40, ld = m + kPadding;
    Matrix a = matrix(m, n), lower(m, n), upper(n, n);
    const Array factors = stored(a);
    const Buffer pivots(std::vector<int>(n, 0));
    ASSERT_OK(IN_TYPE(GETRF));
    const std::vector<int> rows = pivots.read<int>();
    const auto size_of = [](Number x) { return std::abs(x.real()) + std::abs(x.imag()); };
    EXPECT_EQ(rows[0] - 1, std::ranges::max_element(&a(0, 0), &a(0, 1), {}, size_of) - &a(0, 0));
    const Numbers got = factors.numbers();
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i) std::swap(a(i, j), a(rows[i] - 1, j));
      for (int i = 0; i < m; ++i) (i > j ? lower : upper)(i, j) = got[j * ld + i];
      lower(j, j) = 1;
    }
    for (const Number x : lower.values) ASSERT_LE(std::abs(x), type_.is_complex ? 1.415 : 1.001);
    EXPECT_TRUE(are_close(product(lower, upper).values, a.values, 300 * type_.epsilon())) << m;
  }
}

#define cusolverDnCormqr cusolverDnCunmqr
#define cusolverDnZormqr cusolverDnZunmqr
#define cusolverDnCorgqr cusolverDnCungqr
#define cusolverDnZorgqr cusolverDnZungqr

TEST_P(Solver, FactorsByQr) {
  for (const auto& [rows, columns] : {std::pair{1, 1}, {5, 40}, {300, 19}, {60, 60}, {140, 135}}) {
    const int m = rows, n = columns, k = std::min(m, n), ld = m + kPadding;
    Matrix a = dominant(m, n, false);
    for (int i = 1; i < m; ++i) a(i, 0) = 0; // Its reflection is the identity, if it is real.
    Numbers wanted_tau(k), work(m + n);
    const Array factors = stored(a), tau = array(wanted_tau);
#define GEQRF(P, T)                                                                                \
  cusolverDn##P##geqrf(handle_, m, n, factors.get<T>(), ld, tau.get<T>(), nullptr, 0, info())
#define ORMQR(P, T)                                                                                \
  cusolverDn##P##ormqr(handle_, side, op, c.rows, c.columns, k, factors.get<T>(), ld,              \
                       tau.get<T>(), result.get<T>(), c.rows + kPadding, nullptr, 0, info())
#define ORGQR(P, T)                                                                                \
  cusolverDn##P##orgqr(handle_, m, k, k, factors.get<T>(), ld, tau.get<T>(), nullptr, 0, info())
    ASSERT_OK(IN_TYPE(GEQRF));
    int status = -1;
    zgeqr2_(&m, &n, a.values.data(), &m, wanted_tau.data(), work.data(), &status);
    EXPECT_EQ(last_info(), status);
    EXPECT_TRUE(holds(factors, a)) << m;
    EXPECT_TRUE(are_close(tau.numbers(), wanted_tau, 30 * type_.epsilon())) << m;

    Matrix q(m, m);
    std::copy_n(a.values.begin(), m * k, q.values.begin());
    zung2r_(&m, &m, &k, q.values.data(), &m, wanted_tau.data(), work.data(), &status);
    for (const auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT})
      for (const auto op : {CUBLAS_OP_N, type_.is_complex ? CUBLAS_OP_C : CUBLAS_OP_T}) {
        const bool is_left = side == CUBLAS_SIDE_LEFT;
        const Matrix c = is_left ? matrix(m, 4) : matrix(130, m);
        const Array result = stored(c);
        ASSERT_OK(IN_TYPE(ORMQR));
        EXPECT_TRUE(holds(result, is_left ? product(q.with(op), c) : product(c, q.with(op)))) << m;
      }
    ASSERT_OK(IN_TYPE(ORGQR));
    std::copy_n(q.values.begin(), m * k, a.values.begin());
    EXPECT_TRUE(holds(factors, a)) << m;
  }
}

// Tall panels are narrower. The columns' sizes would make their squares overflow or vanish.
TEST_P(Solver, FactorsByQrAtAnyScale) {
  const double range = type_.is_double ? 0x1p900 : 0x1p105;
  for (const auto& [rows, scale] :
       {std::pair{1100, range}, {4096, 1.0}, {8200, 1.0}, {40, 1 / range}}) {
    const int m = rows, n = 19, ld = m + kPadding;
    Matrix a = dominant(m, n, false);
    Numbers wanted_tau(n), work(n), values = a.values;
    for (Number& value : a.values) value *= scale;
    const Array factors = stored(a), tau = array(wanted_tau);
    ASSERT_OK(IN_TYPE(GEQRF));
    int status = -1;
    zgeqr2_(&m, &n, values.data(), &m, wanted_tau.data(), work.data(), &status);
    const Numbers got = factors.numbers();
    for (int j = 0; j < n; ++j)
      for (int i = 0; i < m; ++i) a(i, j) = got[j * ld + i] / (i <= j ? scale : 1);
    EXPECT_TRUE(are_close(a.values, values, 300 * type_.epsilon())) << m;
    EXPECT_TRUE(are_close(tau.numbers(), wanted_tau, 30 * type_.epsilon())) << m;
  }
}

// LU never names an earlier row, but a caller may.
TEST_P(Solver, ExchangesAnyRows) {
  constexpr int n = 300, ld = n + kPadding;
  Matrix identity(n, n);
  std::vector<int> rows(n);
  for (int i = 0; i < n; ++i) identity(i, i) = 1;
  for (int& row : rows) row = 1 + below(below(2) ? n : 9);
  const Array factors = stored(identity);
  const Buffer pivots(rows);
  for (const auto op : {CUBLAS_OP_N, CUBLAS_OP_T}) {
    Matrix x = matrix(n, 3);
    const Array b = stored(x);
    ASSERT_OK(IN_TYPE(GETRS));
    for (int step = 0; step < n; ++step)
      for (int j = 0, i = op == CUBLAS_OP_N ? step : n - 1 - step; j < 3; ++j)
        std::swap(x(i, j), x(rows[i] - 1, j));
    EXPECT_TRUE(holds(b, x));
  }
}

TEST_P(Solver, TakesTypesAndWideIntegers) {
  constexpr int n = 45, ld = n + kPadding;
  const cudaDataType type = type_.code;
  const Matrix x = matrix(n, 2);
  for (const bool has_pivots : {true, false}) {
    const Matrix a = dominant(n, n, has_pivots);
    const Array factors = stored(a), b = stored(product(a, x));
    const Buffer rows(std::vector<int64_t>(n, -1));
    int64_t* const pivots = has_pivots ? rows.get<int64_t>() : nullptr;
    ASSERT_OK(cusolverDnXgetrf(handle_, nullptr, n, n, type, factors.get(), ld, pivots, type,
                               nullptr, 0, nullptr, 0, info()));
    ASSERT_OK(cusolverDnXgetrs(handle_, nullptr, CUBLAS_OP_N, n, 2, type, factors.get(), ld, pivots,
                               type, b.get(), ld, info()));
    EXPECT_TRUE(holds(b, x));
    EXPECT_EQ(rows.read<int64_t>().back(), has_pivots ? n : -1);
  }
}

TEST_P(Solver, ReportsTheFirstFailure) {
  constexpr int n = 70, ld = n + kPadding;
  Matrix a(n, n);
  for (int i = 0; i < n; ++i) a(i, i) = i == 40 || i == 66 ? 0 : 2;
  const Array first = stored(a), second = stored(a);
  ASSERT_OK(cusolverDnXpotrf(handle_, nullptr, CUBLAS_FILL_MODE_LOWER, n, type_.code, first.get(),
                             ld, type_.code, nullptr, 0, nullptr, 0, info()));
  EXPECT_EQ(last_info(), 41);
  const auto lu = [&](cusolverDnHandle_t handle, int m, int leading) {
    return cusolverDnXgetrf(handle, nullptr, m, n, type_.code, second.get(), leading, nullptr,
                            type_.code, nullptr, 0, nullptr, 0, info());
  };
  ASSERT_OK(lu(handle_, n, ld));
  EXPECT_EQ(last_info(), 41);
  EXPECT_EQ(lu(nullptr, n, ld), CUSOLVER_STATUS_NOT_INITIALIZED);
  EXPECT_EQ(lu(handle_, -1, ld), CUSOLVER_STATUS_INVALID_VALUE);
  EXPECT_EQ(lu(handle_, n, n - 1), CUSOLVER_STATUS_INVALID_VALUE);
  EXPECT_TRUE(holds(second, a));
}

} // namespace
} // namespace cuport::testing
