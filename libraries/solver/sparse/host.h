// The sparse factorisations that run on the host, which are Eigen's. They compute in double
// precision, since each further type would take as long again to compile.
#pragma once

#include "libraries/solver/sparse/pattern.h"

#include <complex>
#include <memory>

namespace cuport::solver {

enum class Method : unsigned char { Cholesky, Lu, Qr };

using HostValues = std::vector<std::complex<double>>;

// Row i of L U is row `order[i]` of A. The sources of both refer to `values`, and L lacks its ones.
struct HostLu {
  Indices order;
  Pattern lower, upper;
  HostValues values;
};

class HostFactors {
public:
  // The pattern is by columns and has all its diagonal. Cholesky reads its upper triangle.
  HostFactors(Method method, bool is_complex, const Pattern& by_columns);
  HostFactors(const HostFactors&) = delete;
  HostFactors& operator=(const HostFactors&) = delete;
  ~HostFactors();

  // LU keeps a diagonal pivot that is at least `threshold` times its column's largest.
  void factor(const HostValues& values, double threshold);
  // The sizes of the diagonal of L, U or R. They may end at one that is 0 or NaN.
  std::vector<double> pivots() const;
  HostValues solve(const HostValues& b) const; // NaNs if the factorisation broke down.
  HostLu lu() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace cuport::solver
