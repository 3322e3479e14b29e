// The batched factorisations against LAPACK, as OpenBLAS has it.
#include "tests/blas/arena.h"

// Fortran takes everything by address, and the length of each letter last.
#define DECLARE(p)                                                                                 \
  void p##getrf_(const int*, const int*, void*, const int*, int*, int*);                           \
  void p##getrs_(const char*, const int*, const int*, void*, const int*, int*, void*, const int*,  \
                 int*, std::size_t);                                                               \
  void p##geqrf_(const int*, const int*, void*, const int*, void*, void*, const int*, int*);       \
  void p##gels_(const char*, const int*, const int*, const int*, void*, const int*, void*,         \
                const int*, void*, const int*, int*, std::size_t);
extern "C" {
DECLARE(s)
DECLARE(d)
DECLARE(c)
DECLARE(z)
}

namespace cuport::test {
namespace {

template <class T> auto in_type(auto... routines) {
  constexpr std::size_t kReal = sizeof(typename Traits<T>::Real);
  return std::get<(kReal == 8) + 2 * (sizeof(T) > kReal)>(std::tuple(routines...));
}
#define BATCHED(name)                                                                              \
  in_type<TypeParam>(cublasS##name##Batched, cublasD##name##Batched, cublasC##name##Batched,       \
                     cublasZ##name##Batched)
#define LAPACK(name) in_type<TypeParam>(s##name##_, d##name##_, c##name##_, z##name##_)

// Each batch has two members, of which the second lies first.
constexpr int kLd = 43;
const std::vector<int> kMembers = {1900, 0};

template <class T> class Solvers : public Arena<T> {
protected:
  T* member(At base, int index) { return &this->host[base.offset + kMembers[index]]; }
  auto batch(At base) { return this->table(base, kMembers); }

  // Well conditioned, and with a heavy element in each column that is seldom on the diagonal.
  void make_matrices(int rows, int columns) {
    for (const int index : {0, 1})
      for (int j = 0; j < columns; ++j) member(kA, index)[(j + 1 + index) % rows + j * kLd] += 9;
  }

  int info = 7;
  std::vector<T> work = std::vector<T>(4096);
  const int room = 4096;
};
using AllTypes = testing::Types<float, std::complex<float>, double, std::complex<double>>;
TYPED_TEST_SUITE(Solvers, AllTypes);

TYPED_TEST(Solvers, FactorAndSolveByLu) {
  for (const int n : {1, 5, 40}) {
    for (const cublasOperation_t op : kOps) {
      const int sides = op == CUBLAS_OP_T ? 1 : 3;
      std::vector<int> pivots(2 * n);
      int *on_device = this->on_device_copy(pivots),
          *singular = this->on_device_copy(std::vector{7, 7});
      this->make_matrices(n, n);
      this->on_device(BATCHED(getrf), n, this->batch(kA), kLd, on_device, singular, 2);
      EXPECT_EQ(BATCHED(getrs)(this->handle, op, n, sides, this->batch(kA), kLd, on_device,
                               this->batch(kB), kLd, &this->info, 2),
                CUBLAS_STATUS_SUCCESS);
      EXPECT_EQ(this->info, 0);
      for (const int i : {0, 1}) {
        LAPACK(getrf)(&n, &n, this->member(kA, i), &kLd, &pivots[i * n], &this->info);
        LAPACK(getrs)(&"NTC"[op], &n, &sides, this->member(kA, i), &kLd, &pivots[i * n],
                      this->member(kB, i), &kLd, &this->info, 1);
      }
      this->info = 7;
      EXPECT_EQ(this->download(on_device, 2 * n), pivots);
      EXPECT_EQ(this->download(singular, 2), std::vector(2, 0));
      this->compare();
    }
  }
}

TYPED_TEST(Solvers, Invert) {
  const int n = 19;
  std::vector<int> pivots(2 * n);
  int *on_device = this->on_device_copy(pivots),
      *singular = this->on_device_copy(std::vector{7, 7});
  this->make_matrices(n, n);
  this->on_device(BATCHED(matinv), n, this->batch(kA), kLd, this->batch(kB), kLd, singular, 2);
  EXPECT_EQ(BATCHED(getrf)(this->handle, n, this->batch(kA), kLd, on_device, nullptr, 2), 0);
  EXPECT_EQ(BATCHED(getri)(this->handle, n, this->batch(kA), kLd, on_device, this->batch(kC), kLd,
                           singular, 2),
            0);
  for (const int i : {0, 1}) {
    LAPACK(getrf)(&n, &n, this->member(kA, i), &kLd, pivots.data(), &this->info);
    for (const At inverse : {kB, kC}) {
      TypeParam* const x = this->member(inverse, i);
      for (int at = 0; at < n * n; ++at) x[at % n + at / n * kLd] = at % n == at / n ? 1 : 0;
      LAPACK(getrs)("N", &n, &n, this->member(kA, i), &kLd, pivots.data(), x, &kLd, &this->info, 1);
    }
  }
  EXPECT_EQ(this->download(singular, 2), std::vector(2, 0));
  this->compare();
}

// Without pivots, these are the matrices (2 1; 4 2) and (1 3; 2 7).
TYPED_TEST(Solvers, TellOfZeroPivotsAndBadOperands) {
  const auto set = [&](int index, std::array<int, 4> values) {
    std::ranges::copy(values, this->member(kA, index));
  };
  set(0, {2, 4, 1, 2});
  set(1, {1, 2, 3, 7});
  int* const singular = this->on_device_copy(std::vector{7, 7});
  this->on_device(BATCHED(getrf), 2, this->batch(kA), 2, nullptr, singular, 2);
  set(0, {2, 2, 1, 0});
  set(1, {1, 2, 3, 1});
  EXPECT_EQ(this->download(singular, 2), (std::vector{2, 0}));
  EXPECT_EQ(BATCHED(geqrf)(this->handle, 3, 2, this->batch(kA), 2, this->batch(kB), &this->info, 2),
            CUBLAS_STATUS_INVALID_VALUE);
  EXPECT_LT(this->info, 0);
  this->compare();
}

TYPED_TEST(Solvers, FactorAndFitByQr) {
  for (const auto& [m, n] : {std::pair{40, 17}, {3, 3}, {6, 11}}) {
    this->make_matrices(m, n);
    this->on_device(BATCHED(geqrf), m, n, this->batch(kA), kLd, this->batch(kB), &this->info, 2);
    for (const int i : {0, 1})
      LAPACK(geqrf)(&m, &n, this->member(kA, i), &kLd, this->member(kB, i), this->work.data(),
                    &this->room, &this->info);
    this->compare();
    if (m < n) continue;
    const int sides = 3;
    int* const singular = this->on_device_copy(std::vector{7, 7});
    this->make_matrices(m, n);
    this->on_device(BATCHED(gels), CUBLAS_OP_N, m, n, sides, this->batch(kA), kLd, this->batch(kB),
                    kLd, &this->info, singular, 2);
    for (const int i : {0, 1})
      LAPACK(gels)("N", &m, &n, &sides, this->member(kA, i), &kLd, this->member(kB, i), &kLd,
                   this->work.data(), &this->room, &this->info, 1);
    EXPECT_EQ(this->download(singular, 2), std::vector(2, 0));
    this->compare();
  }
}

} // namespace
} // namespace cuport::test
