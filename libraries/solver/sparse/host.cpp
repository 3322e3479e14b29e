// The only file of the library that includes Eigen, which takes long to compile.
#include "libraries/solver/sparse/host.h"

// A program may have another version of Eigen, whose symbols the linker must not mix with these.
#define Eigen cuport_eigen
#define EIGEN_MPL2_ONLY
#define EIGEN_NO_DEBUG
#include <Eigen/OrderingMethods>
#include <Eigen/SparseCholesky>
#include <Eigen/SparseLU>
#include <Eigen/SparseQR>

#include <variant>

namespace cuport::solver {
namespace {

template <class T> using EigenMatrix = Eigen::SparseMatrix<T>;
template <class T> using EigenVector = Eigen::Matrix<T, Eigen::Dynamic, 1>;
using NoOrdering = Eigen::NaturalOrdering<int>;

template <class T> EigenMatrix<T> zeros_in(const Pattern& by_columns) {
  EigenMatrix<T> matrix(by_columns.columns, by_columns.rows);
  matrix.resizeNonZeros(by_columns.count());
  std::ranges::copy(by_columns.offsets, matrix.outerIndexPtr());
  std::ranges::copy(by_columns.indices, matrix.innerIndexPtr());
  std::fill_n(matrix.valuePtr(), by_columns.count(), T{});
  return matrix;
}

template <class T> void narrow(const HostValues& values, T* to) {
  for (const std::complex<double> value : values) {
    if constexpr (std::is_same_v<T, double>)
      *to++ = value.real();
    else
      *to++ = value;
  }
}

// Each method factors, and gives its pivots. L D L^H shows where a matrix stops being definite.
template <class T>
struct Cholesky : Eigen::SimplicialLDLT<EigenMatrix<T>, Eigen::Upper, NoOrdering> {
  std::vector<double> factor(const EigenMatrix<T>& a, double /*threshold*/) {
    this->factorize(a);
    std::vector<double> pivots;
    for (int i = 0; i < a.rows() && (i == 0 || pivots.back() > 0); ++i)
      pivots.push_back(std::sqrt(std::real(this->m_diag[i])));
    return pivots;
  }
};

template <class T> struct Lu : Eigen::SparseLU<EigenMatrix<T>, NoOrdering> {
  Lu() { this->isSymmetric(true); } // Which only keeps the columns in their order.

  std::vector<double> factor(const EigenMatrix<T>& a, double threshold) {
    this->setPivotThreshold(threshold);
    this->m_info = Eigen::NumericalIssue; // Eigen leaves it as it is when memory runs out.
    this->m_lastError.clear();
    this->factorize(a);
    const bool is_whole = this->info() == Eigen::Success;
    if (!is_whole && this->m_lastError.find("SINGULAR") == std::string::npos)
      throw std::bad_alloc();
    // After a zero pivot, the rows of the finished columns are not yet renumbered.
    const auto& store = this->m_glu;
    const int zero = is_whole ? a.cols() : this->m_perm_r.indices().maxCoeff();
    std::vector<double> pivots(zero + !is_whole);
    for (int j = 0; j < zero; ++j)
      pivots[j] = std::abs(store.lusup[store.xlusup[j] + j - store.xsup[store.supno[j]]]);
    return pivots;
  }

  // The dense blocks on the diagonal, with a part of U, are kept together with L.
  HostLu parts() const {
    expect(this->info() == Eigen::Success, "the matrix is singular, so it has no factors");
    const int size = this->cols();
    HostLu result;
    Entries lower, upper;
    for (int j = 0; j < size; ++j) {
      const auto take = [&](auto entry) {
        for (; entry; ++entry) {
          const int i = entry.index();
          (i > j ? lower : upper).push_back({i, j, {counted(result.values.size())}});
          result.values.emplace_back(entry.value());
        }
      };
      take(typename decltype(this->m_Lstore)::InnerIterator(this->m_Lstore, j));
      take(typename decltype(this->m_Ustore)::InnerIterator(this->m_Ustore, j));
    }
    result.order = inverse_of({this->m_perm_r.indices().data(), static_cast<std::size_t>(size)});
    result.lower = {size, size, lower};
    result.upper = {size, size, upper};
    return result;
  }
};

template <class T> struct Qr : Eigen::SparseQR<EigenMatrix<T>, NoOrdering> {
  Qr() { this->setPivotThreshold(0); } // Or it would put off the columns that look dependent.

  std::vector<double> factor(const EigenMatrix<T>& a, double /*threshold*/) {
    this->factorize(a);
    // Only a column with a NaN is still put off.
    std::vector<double> pivots(a.cols());
    for (int j = 0; j < this->rank() && this->colsPermutation().indices()[j] == j; ++j)
      for (typename EigenMatrix<T>::InnerIterator entry(this->matrixR(), j); entry; ++entry)
        if (entry.row() == j) pivots[j] = std::abs(entry.value());
    return pivots;
  }
};

template <class T, template <class> class Solver> struct Factored {
  explicit Factored(const Pattern& by_columns) : matrix(zeros_in<T>(by_columns)) {
    solver.analyzePattern(matrix);
  }

  HostValues solve(const HostValues& b) const {
    if (solver.info() != Eigen::Success) return HostValues(matrix.cols(), NAN);
    EigenVector<T> right(matrix.rows());
    narrow(b, right.data());
    const EigenVector<T> x = solver.solve(right);
    return {x.data(), x.data() + x.size()};
  }

  EigenMatrix<T> matrix;
  Solver<T> solver;
};

using Z = std::complex<double>;
using AnyFactored =
    std::variant<Factored<double, Cholesky>, Factored<Z, Cholesky>, Factored<double, Lu>,
                 Factored<Z, Lu>, Factored<double, Qr>, Factored<Z, Qr>>;

template <class T> AnyFactored analysed(Method method, const Pattern& a) {
  if (method == Method::Cholesky) return AnyFactored(std::in_place_type<Factored<T, Cholesky>>, a);
  if (method == Method::Lu) return AnyFactored(std::in_place_type<Factored<T, Lu>>, a);
  return AnyFactored(std::in_place_type<Factored<T, Qr>>, a);
}

} // namespace

struct HostFactors::State {
  AnyFactored factored;
  std::vector<double> pivots;
};

HostFactors::HostFactors(Method method, bool is_complex, const Pattern& by_columns)
    : state_(new State{is_complex ? analysed<Z>(method, by_columns)
                                  : analysed<double>(method, by_columns)}) {}

HostFactors::~HostFactors() = default;

void HostFactors::factor(const HostValues& values, double threshold) {
  const auto factor = [&](auto& it) {
    narrow(values, it.matrix.valuePtr());
    return it.solver.factor(it.matrix, threshold);
  };
  state_->pivots = std::visit(factor, state_->factored);
}

std::vector<double> HostFactors::pivots() const { return state_->pivots; }

HostValues HostFactors::solve(const HostValues& b) const {
  return std::visit([&](const auto& it) { return it.solve(b); }, state_->factored);
}

HostLu HostFactors::lu() const {
  if (const auto* real = std::get_if<Factored<double, Lu>>(&state_->factored))
    return real->solver.parts();
  return std::get<Factored<Z, Lu>>(state_->factored).solver.parts();
}

Indices minimum_degree(const Pattern& a) {
  Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int> order;
  // Eigen takes a row without its diagonal for a dense one.
  Eigen::AMDOrdering<int>()(zeros_in<double>(a.with_diagonal()), order);
  return {order.indices().data(), order.indices().data() + a.rows};
}

} // namespace cuport::solver
