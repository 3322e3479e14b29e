// cusolverSp and cusolverRf, on systems that are made from their solutions by OpenBLAS.
#include "tests/libraries/arrays.h"

#include <cusolverRf.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>

#include <algorithm>
#include <numeric>

namespace cuport::testing {
namespace {

// The entries of a matrix that are not zero, on the host.
struct Compressed {
  explicit Compressed(const Matrix& a, int base = 0, bool is_sorted = true) : offsets{base} {
    for (int i = 0; i < a.rows; ++i) {
      for (int step = 0; step < a.columns; ++step) {
        const int j = is_sorted ? step : a.columns - 1 - step;
        if (a(i, j) == 0.0) continue;
        columns.push_back(j + base);
        values.push_back(a(i, j));
      }
      offsets.push_back(count() + base);
    }
  }

  int count() const { return static_cast<int>(columns.size()); }
  Matrix expanded(int size) const {
    Matrix a(size, size);
    for (int i = 0; i < size; ++i)
      for (int k = offsets[i]; k < offsets[i + 1]; ++k) a(i, columns[k]) = values[k];
    return a;
  }

  std::vector<int> offsets, columns;
  Numbers values;
};

// An array on either side.
class Operand {
public:
  template <class T>
  Operand(bool is_on_host, const std::vector<T>& content)
      : is_on_host_(is_on_host), device_(content), host_(device_.read<char>()) {}

  template <class T> T* get() {
    return is_on_host_ ? reinterpret_cast<T*>(host_.data()) : device_.get<T>();
  }
  std::vector<char> bytes() const { return is_on_host_ ? host_ : device_.read<char>(); }

private:
  bool is_on_host_;
  Buffer device_;
  std::vector<char> host_;
};

struct Problem {
  int m, n, count;
  Operand values, offsets, columns, b, x;
  Matrix solution;
};

enum Kind : unsigned char { kLuOnHost, kQrOnHost, kCholeskyOnHost, kQr, kCholesky };

class SparseSolver : public TypedTest {
protected:
  SparseSolver() {
    EXPECT_OK(cusolverSpCreate(&handle_));
    EXPECT_OK(cusparseCreateMatDescr(&form_));
  }
  ~SparseSolver() override {
    cusparseDestroyMatDescr(form_);
    cusolverSpDestroy(handle_);
  }

  // Well conditioned, with about `each` entries in a row beside the diagonal.
  Matrix scattered(int m, int n, int each, bool is_hermitian = false) {
    Matrix a(m, n);
    for (int i = 0; i < m; ++i)
      for (int k = below(2 * each + 1); k > 0; --k) {
        const int j = below(n);
        a(i, j) = number();
        if (is_hermitian) a(j, i) = std::conj(a(i, j));
      }
    for (int i = 0; i < n; ++i) a(i, i) = 8 + 4 * each;
    return a;
  }
  std::vector<int> permutation(int size) {
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    for (int i = 0; i < size; ++i) std::swap(order[i], order[below(i + 1)]);
    return order;
  }
  static Matrix permuted(const Matrix& a, const std::vector<int>& p, const std::vector<int>& q) {
    Matrix result(a.rows, a.columns);
    for (int i = 0; i < a.rows; ++i)
      for (int j = 0; j < a.columns; ++j) result(i, j) = a(p[i], q.empty() ? j : q[j]);
    return result;
  }

  // The library is given `stored`, which stands for `a`.
  Problem problem(bool is_on_host, const Matrix& a, const Matrix& stored, int base = 0) {
    cusparseSetMatIndexBase(form_, base ? CUSPARSE_INDEX_BASE_ONE : CUSPARSE_INDEX_BASE_ZERO);
    const Compressed rows(stored, base, base == 0);
    const Matrix x = matrix(a.columns, 1);
    return {a.rows,
            a.columns,
            rows.count(),
            {is_on_host, type_.encode(rows.values)},
            {is_on_host, rows.offsets},
            {is_on_host, rows.columns},
            {is_on_host, type_.encode(product(a, x).values)},
            {is_on_host, type_.encode(Numbers(a.columns, 77))},
            x};
  }
  ::testing::AssertionResult is_solved(const Problem& it) const {
    return are_close(type_.decode(it.x.bytes()), it.solution.values, 100 * type_.epsilon());
  }

#define SP_PATTERN it.offsets.get<int>(), it.columns.get<int>()
#define SP_MATRIX(T) it.count, form_, it.values.get<T>(), SP_PATTERN
  int solve(Kind kind, Problem& it, int reorder) {
#define AT_ONCE(P, T)                                                                              \
  std::array{cusolverSp##P##csrlsvluHost, cusolverSp##P##csrlsvqrHost,                             \
             cusolverSp##P##csrlsvcholHost, cusolverSp##P##csrlsvqr, cusolverSp##P##csrlsvchol}    \
      .at(kind)(handle_, it.n, SP_MATRIX(T), it.b.get<T>(), 0x1p-10, reorder, it.x.get<T>(),       \
                &zero_)
    return IN_TYPE(AT_ONCE);
  }

  cusolverSpHandle_t handle_ = nullptr;
  cusparseMatDescr_t form_ = nullptr;
  int zero_ = -7;
  size_t bytes_ = 0;
};
FOR_EACH_TYPE(SparseSolver);

constexpr Kind kKinds[] = {kLuOnHost, kQrOnHost, kCholeskyOnHost, kQr, kCholesky};
bool is_cholesky(Kind kind) { return kind == kCholesky || kind == kCholeskyOnHost; }

TEST_P(SparseSolver, SolvesInOneCall) {
  for (const Kind kind : kKinds)
    for (int round = 0;
         const auto& [n, each] : {std::pair{1, 0}, {40, 0}, {70, 1}, {45, 9}, {90, 2}, {50, 2}}) {
      Matrix a = scattered(n, n, each, is_cholesky(kind));
      if (!is_cholesky(kind)) a = permuted(a, permutation(n), {});
      Matrix stored = a; // Cholesky must not read above the diagonal.
      for (int j = 1; j < n && is_cholesky(kind); ++j) stored(below(j), j) = 5;
      Problem it = problem(kind < kQr, a, stored, round / 3);
      ASSERT_OK(solve(kind, it, round++ % 4));
      EXPECT_EQ(zero_, -1);
      EXPECT_TRUE(is_solved(it)) << "kind " << int{kind} << ", size " << n;
    }
}

TEST_P(SparseSolver, HasLinesLongerThanABlock) {
  if (!wants_slow_tests()) GTEST_SKIP() << "it runs only with CUPORT_SLOW_TESTS=1";
  const Matrix a = scattered(640, 640, 40, true);
  for (const Kind kind : {kQr, kCholesky}) {
    Problem it = problem(false, a, a);
    ASSERT_OK(solve(kind, it, 0));
    EXPECT_TRUE(is_solved(it)) << int{kind};
  }
}

// A level of many blocks, and a task that waits for them all.
TEST_P(SparseSolver, SolvesAnArrow) {
  constexpr int n = 600;
  Matrix a(n, n);
  for (int i = 0; i < n; ++i) {
    a(i, i) = i == 0 || i == n - 1 ? 1000 : 9;
    if (i > 0 && i < n - 1) a(i, n - 1) = std::conj(a(n - 1, i) = number());
  }
  for (const Kind kind : {kQr, kCholesky}) {
    Matrix stored = a;
    for (int i = 0; i < n - 1 && kind == kQr; ++i) stored(n - 1, i) = 0;
    Problem it = problem(false, stored, stored);
    ASSERT_OK(solve(kind, it, 0));
    EXPECT_TRUE(is_solved(it)) << int{kind};
  }
}

TEST_P(SparseSolver, FindsTheFirstZeroPivot) {
  for (const Kind kind : kKinds)
    for (const double pivot : {0.0, 0x1p-30, -1.0}) {
      if (pivot < 0 && !is_cholesky(kind)) continue;
      Matrix a = scattered(30, 30, 1, true);
      for (const int bad : {11, 23}) {
        for (int i = 0; i < 30; ++i) a(i, bad) = a(bad, i) = 0;
        a(bad, bad) = pivot;
      }
      Problem it = problem(kind < kQr, a, a, 1);
      ASSERT_OK(solve(kind, it, 0));
      EXPECT_EQ(zero_, 11) << "kind " << int{kind} << ", pivot " << pivot;
    }
}

TEST_P(SparseSolver, FactorsByCholeskyInStages) {
  const Matrix a = scattered(40, 40, 2, true);
  Matrix doubled = a;
  for (Number& value : doubled.values) value *= 2;
#define CHOLESKY_ON(P, T, Side)                                                                    \
  cusolverSp##P##csrcholBufferInfo##Side(handle_, it.n, SP_MATRIX(T), info, &bytes_, &bytes_) +    \
      cusolverSp##P##csrcholFactor##Side(handle_, it.n, SP_MATRIX(T), info, nullptr) +             \
      cusolverSp##P##csrcholZeroPivot##Side(handle_, info, 0, &zero_) +                            \
      cusolverSp##P##csrcholSolve##Side(handle_, it.n, it.b.get<T>(), it.x.get<T>(), info,         \
                                        nullptr)
#define CHOLESKY_ON_HOST(P, T) CHOLESKY_ON(P, T, Host)
#define CHOLESKY_ON_DEVICE(P, T) CHOLESKY_ON(P, T, )
#define CHOLESKY_DIAGONAL(P, T)                                                                    \
  cusolverSp##P##csrcholDiag(                                                                      \
      handle_, info,                                                                               \
      diagonal.get<                                                                                \
          std::conditional_t<sizeof(T) == 4 || std::is_same_v<T, cuComplex>, float, double>>())
  {
    csrcholInfoHost_t info = nullptr;
    Problem it = problem(true, a, a);
    ASSERT_OK(cusolverSpCreateCsrcholInfoHost(&info));
    ASSERT_OK(cusolverSpXcsrcholAnalysisHost(handle_, it.n, it.count, form_, SP_PATTERN, info));
    for (const Matrix& next : {a, doubled}) {
      it = problem(true, next, next);
      ASSERT_OK(IN_TYPE(CHOLESKY_ON_HOST));
      EXPECT_TRUE(is_solved(it));
    }
    cusolverSpDestroyCsrcholInfoHost(info);
  }
  csrcholInfo_t info = nullptr;
  Problem it = problem(false, a, a);
  ASSERT_OK(cusolverSpCreateCsrcholInfo(&info));
  ASSERT_OK(cusolverSpXcsrcholAnalysis(handle_, it.n, it.count, form_, SP_PATTERN, info));
  for (const Matrix& next : {a, doubled}) {
    it = problem(false, next, next);
    ASSERT_OK(IN_TYPE(CHOLESKY_ON_DEVICE));
    EXPECT_TRUE(is_solved(it));
  }
  EXPECT_EQ(zero_, -1);
  const Array diagonal(kTypes[type_.is_double], Numbers(it.n));
  ASSERT_OK(IN_TYPE(CHOLESKY_DIAGONAL));
  EXPECT_NEAR(diagonal.numbers()[0].real(), std::sqrt(doubled(0, 0).real()), 1e-6);
  cusolverSpDestroyCsrcholInfo(info);
}

// Two copies of each row, with opposite errors, have the same least squares as one without.
TEST_P(SparseSolver, FindsLeastSquaresWithAShift) {
  constexpr int n = 40, m = 150;
  Matrix a = scattered(m, n, 2), stored = a;
  for (int j = 0; j < n; ++j) {
    a(m - 1, j) = stored(m - 1, j) = a(m - 2, j);
    a(j, j) = j % 3 == 0 ? -16 : 14;
    stored(j, j) = a(j, j) + 16.0; // Which leaves a third of the diagonal out.
  }
#define QR(P, T, Side)                                                                             \
  cusolverSpXcsrqrAnalysis##Side(handle_, m, n, it.count, form_, SP_PATTERN, info) +               \
      cusolverSp##P##csrqrBufferInfo##Side(handle_, m, n, SP_MATRIX(T), info, &bytes_, &bytes_) +  \
      cusolverSp##P##csrqrSetup##Side(handle_, m, n, SP_MATRIX(T), T{16}, info) +                  \
      cusolverSp##P##csrqrFactor##Side(handle_, m, n, it.count, nullptr, nullptr, info, nullptr) + \
      cusolverSp##P##csrqrZeroPivot##Side(handle_, info, 0, &zero_) +                              \
      cusolverSp##P##csrqrSolve##Side(handle_, m, n, it.b.get<T>(), it.x.get<T>(), info, nullptr)
#define QR_ON_HOST(P, T) QR(P, T, Host)
#define QR_ON_DEVICE(P, T) QR(P, T, )
  for (const bool is_on_host : {true, false}) {
    Problem it = problem(is_on_host, a, stored);
    Numbers b = type_.decode(it.b.bytes());
    b[m - 1] += 3;
    b[m - 2] -= 3;
    it.b = {is_on_host, type_.encode(b)};
    if (csrqrInfoHost_t info = nullptr; is_on_host) {
      ASSERT_OK(cusolverSpCreateCsrqrInfoHost(&info));
      ASSERT_OK(IN_TYPE(QR_ON_HOST));
      cusolverSpDestroyCsrqrInfoHost(info);
    }
    if (csrqrInfo_t info = nullptr; !is_on_host) {
      ASSERT_OK(cusolverSpCreateCsrqrInfo(&info));
      ASSERT_OK(IN_TYPE(QR_ON_DEVICE));
      cusolverSpDestroyCsrqrInfo(info);
    }
    EXPECT_EQ(zero_, -1);
    EXPECT_TRUE(is_solved(it)) << is_on_host;
  }
}

TEST_P(SparseSolver, SolvesABatch) {
  constexpr int m = 14, n = 9;
  const Matrix a = scattered(m, n, 1), x = matrix(n, 2);
  Problem it = problem(false, a, a);
  Numbers values = Compressed(a).values, b = product(a, x).values;
  for (int k = 0; k < it.count; ++k) values.push_back(values[k] * 4.0);
  for (int i = m; i < 2 * m; ++i) b[i] *= 4;
  it.values = {false, type_.encode(values)};
  it.b = {false, type_.encode(b)};
  it.x = {false, type_.encode(Numbers(x.values.size()))};
  it.solution = x;
  csrqrInfo_t info = nullptr;
  ASSERT_OK(cusolverSpCreateCsrqrInfo(&info));
  ASSERT_OK(cusolverSpXcsrqrAnalysisBatched(handle_, m, n, it.count, form_, SP_PATTERN, info));
#define BATCH(P, T)                                                                                \
  cusolverSp##P##csrqrBufferInfoBatched(handle_, m, n, SP_MATRIX(T), 2, info, &bytes_, &bytes_) +  \
      cusolverSp##P##csrqrsvBatched(handle_, m, n, SP_MATRIX(T), it.b.get<T>(), it.x.get<T>(), 2,  \
                                    info, nullptr)
  ASSERT_OK(IN_TYPE(BATCH));
  EXPECT_TRUE(is_solved(it));
  cusolverSpDestroyCsrqrInfo(info);
}

TEST_P(SparseSolver, GivesTheFactorsOfLu) {
  constexpr int n = 60;
  const Matrix a = permuted(scattered(n, n, 2), permutation(n), {});
  Problem it = problem(true, a, a);
  csrluInfoHost_t info = nullptr;
  ASSERT_OK(cusolverSpCreateCsrluInfoHost(&info));
  ASSERT_OK(cusolverSpXcsrluAnalysisHost(handle_, n, it.count, form_, SP_PATTERN, info));
#define LU_STAGES(P, T)                                                                            \
  cusolverSp##P##csrluBufferInfoHost(handle_, n, SP_MATRIX(T), info, &bytes_, &bytes_) +           \
      cusolverSp##P##csrluFactorHost(handle_, n, SP_MATRIX(T), info, 1, nullptr) +                 \
      cusolverSp##P##csrluSolveHost(handle_, n, it.b.get<T>(), it.x.get<T>(), info, nullptr)
  ASSERT_OK(IN_TYPE(LU_STAGES));
  EXPECT_TRUE(is_solved(it));
  int l_count = 0, u_count = 0;
  ASSERT_OK(cusolverSpXcsrluNnzHost(handle_, &l_count, &u_count, info));
  Compressed l(Matrix(n, n)), u = l;
  l.columns.resize(l_count);
  u.columns.resize(u_count);
  std::vector<char> l_values(l_count * type_.size()), u_values(u_count * type_.size());
  std::vector<int> p(n), q(n);
#define LU_FACTOR(T, f)                                                                            \
  form_, reinterpret_cast<T*>(f##_values.data()), (f).offsets.data(), (f).columns.data()
#define LU_EXTRACT(P, T)                                                                           \
  cusolverSp##P##csrluExtractHost(handle_, p.data(), q.data(), LU_FACTOR(T, l), LU_FACTOR(T, u),   \
                                  info, nullptr)
  ASSERT_OK(IN_TYPE(LU_EXTRACT));
  l.values = type_.decode(l_values);
  u.values = type_.decode(u_values);
  EXPECT_TRUE(are_close(product(1, l.expanded(n), u.expanded(n), 1, u.expanded(n)).values,
                        permuted(a, p, q).values, 30 * type_.epsilon()));
  cusolverSpDestroyCsrluInfoHost(info);
}

TEST_P(SparseSolver, OrdersAndPermutes) {
  constexpr int n = 50;
  Matrix chain(n, n), star(n, n);
  for (int i = 1; i < n; ++i) {
    if (i != 20) chain(i, i - 1) = i; // It has two pieces, and only one triangle.
    star(0, i) = star(i, 0) = 1;
  }
  const std::vector<int> shuffle = permutation(n);
  chain = permuted(chain, shuffle, shuffle);
  Compressed a(chain);
  const Compressed s(star), old = a;
  std::vector<int> order(n), map(a.count());
  std::iota(map.begin(), map.end(), 100);
#define SP_ROWS(x) (x).count(), form_, (x).offsets.data(), (x).columns.data()
  ASSERT_OK(cusolverSpXcsrsymrcmHost(handle_, n, SP_ROWS(a), order.data()));
  ASSERT_OK(cusolverSpXcsrpermHost(handle_, n, n, SP_ROWS(a), order.data(), order.data(),
                                   map.data(), nullptr));
  for (int k = 0; k < a.count(); ++k) a.values[k] = old.values.at(map[k] - 100);
  EXPECT_EQ(a.expanded(n).values, permuted(chain, order, order).values);
  for (int i = 0; i < n; ++i)
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) EXPECT_EQ(std::abs(a.columns[k] - i), 1);

  ASSERT_OK(cusolverSpXcsrsymamdHost(handle_, n, SP_ROWS(s), order.data()));
  EXPECT_TRUE(std::ranges::is_permutation(order, shuffle));
  EXPECT_GE(std::ranges::find(order, 0) - order.begin(), n - 2); // Earlier, the hub would fill all.
  for (const Compressed* each : {&s, &old}) {
    ASSERT_OK(cusolverSpXcsrissymHost(handle_, n, each->count(), form_, each->offsets.data(),
                                      each->offsets.data() + 1, each->columns.data(), &zero_));
    EXPECT_EQ(zero_, each == &s);
  }
}

TEST_P(SparseSolver, RefusesBadArguments) {
  const Matrix a = scattered(9, 9, 2, true);
  for (const Kind kind : kKinds) {
    const auto refuses = [&](cusolverStatus_t status,
                             const std::function<void(Problem&, Compressed&)>& spoil,
                             int reorder = 0) {
      Problem it = problem(kind < kQr, a, a);
      Compressed rows(a);
      spoil(it, rows);
      it.offsets = {kind < kQr, rows.offsets};
      it.columns = {kind < kQr, rows.columns};
      return solve(kind, it, reorder) == status && zero_ == -7 &&
             type_.decode(it.x.bytes()) == Numbers(9, 77);
    };
    constexpr cusolverStatus_t kInvalid = CUSOLVER_STATUS_INVALID_VALUE;
    EXPECT_TRUE(refuses(kInvalid, [](Problem&, Compressed&) {}, 4));
    EXPECT_TRUE(refuses(kInvalid, [](Problem& it, Compressed&) { it.n = -1; }));
    EXPECT_TRUE(refuses(kInvalid, [](Problem& it, Compressed&) { --it.count; }));
    EXPECT_TRUE(refuses(kInvalid, [](Problem&, Compressed& it) { it.columns[3] = 9; }));
    EXPECT_TRUE(refuses(kInvalid, [](Problem&, Compressed& it) { it.offsets[2] = 1000; }));
    EXPECT_TRUE(
        refuses(kInvalid, [](Problem&, Compressed& it) { std::ranges::fill(it.columns, 0); }));
    cusparseSetMatType(form_, CUSPARSE_MATRIX_TYPE_SYMMETRIC);
    EXPECT_TRUE(refuses(CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED, [](Problem&, Compressed&) {}));
    cusparseSetMatType(form_, CUSPARSE_MATRIX_TYPE_GENERAL);
  }
  csrcholInfo_t info = nullptr;
  Problem it = problem(false, a, a);
  ASSERT_OK(cusolverSpCreateCsrcholInfo(&info));
  EXPECT_EQ(cusolverSpXcsrcholAnalysis(nullptr, 9, it.count, form_, SP_PATTERN, info),
            CUSOLVER_STATUS_NOT_INITIALIZED);
  ASSERT_OK(cusolverSpXcsrcholAnalysis(handle_, 9, it.count, form_, SP_PATTERN, info));
  EXPECT_EQ(
      cusolverSpScsrcholSolve(handle_, 9, it.b.get<float>(), it.x.get<float>(), info, nullptr),
      CUSOLVER_STATUS_INVALID_VALUE);
  cusolverSpDestroyCsrcholInfo(info);
}

// cusolverRf has only doubles. These are the three arrays of one of its matrices.
struct RfMatrix {
  RfMatrix(bool is_on_host, const Compressed& a)
      : count(a.count()), offsets(is_on_host, a.offsets), indices(is_on_host, a.columns),
        values(is_on_host, kTypes[1].encode(a.values)) {}

  int count;
  Operand offsets, indices, values;
};
#define RF_MATRIX(x)                                                                               \
  (x).count, (x).offsets.get<int>(), (x).indices.get<int>(), (x).values.get<double>()

Matrix real_part_of(Matrix a) {
  for (Number& value : a.values) value = value.real();
  return a;
}

TEST_P(SparseSolver, Refactors) {
  if (!type_.is_double) GTEST_SKIP();
  constexpr int n = 45;
  for (int format = 0; format < 4; ++format) {
    const auto diagonal = static_cast<cusolverRfUnitDiagonal_t>(format);
    const bool has_unit_u = format % 2 == 1, is_csc = format == 1 || format == 2,
               is_on_host = format < 2;
    Matrix l = real_part_of(scattered(n, n, 2)), u = l;
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < i; ++j) l(j, i) = u(i, j) = 0;
      for (int j = 0; j < n; ++j) (has_unit_u ? u : l)(i, j) /= 16;
    }
    std::vector<int> p = permutation(n), q = permutation(n);
    const Matrix whole = product(l, u), x = real_part_of(matrix(n, 2));
    Matrix a(n, n);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) a(p[i], q[j]) = whole(i, j);
      if (format >= 2) (has_unit_u ? u : l)(i, i) = 0;
    }
    RfMatrix given(is_on_host, Compressed(a.with(is_csc))),
        lower(is_on_host, Compressed(l.with(is_csc))),
        upper(is_on_host, Compressed(u.with(is_csc)));
    Operand rows(is_on_host, p), columns(is_on_host, q);
    cusolverRfHandle_t rf = nullptr;
    ASSERT_OK(cusolverRfCreate(&rf));
    EXPECT_EQ(cusolverRfRefactor(rf), CUSOLVER_STATUS_INVALID_VALUE);
    ASSERT_OK(cusolverRfSetMatrixFormat(
        rf, is_csc ? CUSOLVERRF_MATRIX_FORMAT_CSC : CUSOLVERRF_MATRIX_FORMAT_CSR, diagonal));
    ASSERT_OK((is_on_host ? cusolverRfSetupHost : cusolverRfSetupDevice)(
        n, RF_MATRIX(given), RF_MATRIX(lower), RF_MATRIX(upper), rows.get<int>(),
        columns.get<int>(), rf));
    ASSERT_OK(cusolverRfAnalyze(rf));
    const Buffer device_p(p), device_q(q);
    const auto solves = [&] {
      const Array b(kTypes[1], product(a, x).padded(1));
      EXPECT_OK(cusolverRfSolve(rf, device_p.get<int>(), device_q.get<int>(), 2, nullptr, n,
                                b.get<double>(), n + 1));
      return are_close(b.numbers(), x.padded(1), 1e-13);
    };
    EXPECT_TRUE(solves()) << format;
    // These values fill places that the first factors lack.
    for (Number& value : a.values) value *= 1 + below(4) / 16.0;
    RfMatrix next(false, Compressed(a.with(is_csc)));
    ASSERT_OK(
        cusolverRfResetValues(n, RF_MATRIX(next), device_p.get<int>(), device_q.get<int>(), rf));
    ASSERT_OK(cusolverRfRefactor(rf));
    EXPECT_TRUE(solves()) << format;

    cusolverRfNumericBoostReport_t report = CUSOLVERRF_NUMERIC_BOOST_USED;
    ASSERT_OK(cusolverRfGetNumericBoostReport(rf, &report));
    EXPECT_EQ(report, CUSOLVERRF_NUMERIC_BOOST_NOT_USED);
    ASSERT_OK(cusolverRfSetNumericProperties(rf, 100, 0));
    EXPECT_EQ(cusolverRfRefactor(rf), CUSOLVER_STATUS_ZERO_PIVOT);
    ASSERT_OK(cusolverRfSetNumericProperties(rf, 100, 50));
    ASSERT_OK(cusolverRfRefactor(rf));
    ASSERT_OK(cusolverRfGetNumericBoostReport(rf, &report));
    EXPECT_EQ(report, CUSOLVERRF_NUMERIC_BOOST_USED);
    ASSERT_OK(cusolverRfDestroy(rf));
  }
}

} // namespace
} // namespace cuport::testing
