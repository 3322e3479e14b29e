// The sparse factorisations whose arithmetic runs on the device. Each is planned on the host from a
// pattern alone, and is then prepared for a type. After that, nothing waits but pivots().
#pragma once

#include "libraries/solver/sparse/pattern.h"
#include "libraries/sparse/levels.h"

#include <cusparse.h>

#include <complex>
#include <memory>
#include <optional>

namespace cuport::solver {

// What bench shows beside a routine that plans, since it times only the device.
constexpr const char* kPlansOnHost = "symbolic analysis on the host";

template <class T> using Owned = std::unique_ptr<T, cusparseStatus_t (*)(T*)>;

// What a handle of cusolverSp or cusolverRf holds.
struct SparseSession {
  SparseSession();

  Session session;
  Owned<cusparseContext> sparse = {nullptr, cusparseDestroy};
};

struct SparseWork : Work {
  SparseWork(SparseSession& session, const char* routine, const char* label = nullptr)
      : Work(session.session, routine, Mode::Real, label), sparse(session.sparse.get()) {}

  cusparseHandle_t sparse;
};

// Fills an array from another.
class Collector {
public:
  Collector() = default;
  Collector(Work& work, const std::vector<Source>& sources)
      : count_(counted(sources.size())), sources_(work.upload(sources)) {}

  int count() const { return count_; }
  void operator()(Work& work, cudaDataType type, const void* from, void* to,
                  std::complex<double> shift = 0) const;

private:
  int count_ = 0;
  DeviceMemory sources_;
};

// Solves with an upper triangle in CSR, or its transpose, by cuSPARSE.
class TriangularSolver {
public:
  TriangularSolver(SparseWork& work, const Indices& offsets, const int* device_offsets,
                   const int* columns, void* values, cudaDataType type,
                   cusparseOperation_t operation, bool is_unit = false);

  void take_values(SparseWork& work) const;
  void solve(SparseWork& work, void* x) const;

private:
  template <class Routine> void call(SparseWork& work, void* x, const Routine& routine) const;

  int size_;
  void* values_;
  cudaDataType type_;
  cusparseOperation_t operation_;
  Owned<cusparseSpMatDescr> matrix_;
  Owned<cusparseSpSVDescr> analysis_;
};

// Cholesky, or LU without pivoting. kernels/sparse.h explains the lines.
class LineFactors {
public:
  // For Cholesky, of the upper triangle of a Hermitian pattern.
  LineFactors(Work& work, const Pattern& hermitian);
  // For LU, with the sources of A in the pattern of the columns of L and the rows of U.
  LineFactors(Work& work, const Pattern& lower, const Pattern& upper);

  void prepare(SparseWork& work, cudaDataType type);
  void load(Work& work, const void* values, std::complex<double> shift = 0);
  void factor(SparseWork& work);
  void take_factors(SparseWork& work, const std::vector<double>& lines); // In place of factor().
  void solve(SparseWork& work, void* x) const;
  void diagonal(Work& work, void* to) const { diagonal_(work, type_, values_.as<void>(), to); }
  int work_rows() const { return size_; }
  std::size_t bytes() const { return loaded_.bytes() + values_.bytes(); }

  double least = -1, boost = 0; // A pivot of LU that is no larger than the one becomes the other.
  bool has_boosted(Work& work) const;

private:
  void plan(Work& work, const Pattern& lower, const Pattern* upper);

  int size_;
  bool is_lu_;
  cudaDataType type_ = CUDA_R_32F;
  Indices lower_offsets_, upper_offsets_;
  std::optional<sparse::Levels> levels_;
  Collector entries_, diagonal_;
  DeviceMemory offsets_, indices_, term_offsets_, terms_, device_upper_offsets_, has_boosted_;
  DeviceMemory loaded_, values_;
  std::optional<TriangularSolver> forward_, backward_;
};

// Multifrontal QR, of a matrix with at least as many rows as columns.
class FrontFactors {
public:
  FrontFactors(Work& work, const Pattern& a);

  void prepare(SparseWork& work, cudaDataType type);
  void load(Work& work, const void* values, std::complex<double> shift = 0);
  void factor(SparseWork& work);
  // `x` has work_rows() elements: the right-hand side and then zeros. The solution replaces its
  // start.
  void solve(SparseWork& work, void* x) const;
  void diagonal(Work& work, void* to) const { diagonal_(work, type_, r_.as<void>(), to); }
  int work_rows() const { return work_rows_; }
  std::size_t bytes() const { return loaded_.bytes() + reflections_.bytes() + r_.bytes(); }

private:
  int work_rows_ = 0;
  long front_elements_ = 0, reflection_elements_ = 0;
  cudaDataType type_ = CUDA_R_32F;
  Indices r_offsets_;
  std::optional<sparse::Levels> levels_;
  Collector entries_, diagonal_, pivot_rows_;
  DeviceMemory fronts_, lists_, entry_places_, device_r_offsets_, r_columns_;
  DeviceMemory loaded_, reflections_, r_;
  std::optional<TriangularSolver> backward_;
};

template <class T> T narrowed(std::complex<double> value) {
  using R = RealOf<T>;
  if constexpr (std::is_same_v<T, R>)
    return static_cast<R>(value.real());
  else
    return {static_cast<R>(value.real()), static_cast<R>(value.imag())};
}

template <class T> std::complex<double> widened(T value) {
  return {real_part(value), imaginary_part(value)};
}

} // namespace cuport::solver
