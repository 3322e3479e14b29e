// The entry points of cusolverRf. Row p[i] and column q[j] of A are row i and column j of L U.
#include "libraries/solver/entry.h"
#include "libraries/solver/sparse/device.h"

#include <cusolverRf.h>

#include <algorithm>

namespace cuport::solver {

// A matrix as a caller gives it, on either side.
struct GivenMatrix {
  int count;
  const int *offsets, *indices;
  const double* values;
};

// The lines of L and then of U, as LineFactors wants them.
static std::pair<Pattern, Pattern> lines_of(int size, const Entries& entries) {
  Entries lower, upper;
  for (const Entry& entry : entries) {
    if (entry.row >= entry.column) lower.push_back({entry.column, entry.row, entry.source});
    if (entry.row <= entry.column) upper.push_back(entry);
  }
  return {{size, size, lower}, {size, size, upper}};
}

class Refactorisation {
public:
  struct Format {
    cusolverRfMatrixFormat_t order = CUSOLVERRF_MATRIX_FORMAT_CSR;
    cusolverRfUnitDiagonal_t diagonal = CUSOLVERRF_UNIT_DIAGONAL_STORED_L;
  };

  Refactorisation(SparseWork& work, Format format, int size, GivenMatrix a, GivenMatrix l,
                  GivenMatrix u, const int* p, const int* q)
      : size_(size), count_(a.count), format_(format) {
    expect(size > 0, "a size is not positive");
    expect(p && q, "an array is null");
    const Indices rows = work.download(p, size), columns = work.download(q, size);
    Entries entries = read(work, a).permuted(rows, columns).entries();
    const Entries given = given_factors(read(work, l), read(work, u), l.count);
    for (const Entry& entry : given) entries.push_back({entry.row, entry.column, {}});
    // The caller's factors may lack entries that were zero only by chance.
    entries = filled_by_lu({size, size, entries}).entries();
    const auto [lower, upper] = lines_of(size, entries);
    factors.emplace(work, lower, upper);
    factors->prepare(work, CUDA_R_64F);
    take_b_ = {work, sources_at(rows)};
    give_x_ = {work, sources_at(inverse_of(columns))};
    factors->load(work, work.upload(work.download(a.values, a.count)).as<void>());

    std::vector<double> values = work.download(l.values, l.count);
    for (const double value : work.download(u.values, u.count)) values.push_back(value);
    for (Entry& entry : entries) entry.source = {};
    entries.insert(entries.begin(), given.begin(), given.end());
    factors->take_factors(work, line_values(lines_of(size, entries), values));
  }

  void reset(SparseWork& work, int size, GivenMatrix a) {
    expect(size == size_ && a.count == count_, "the matrix that was set up has other sizes");
    expect(a.values != nullptr, "an array is null");
    factors->load(work, a.values);
  }

  void refactor(SparseWork& work, double zero, double boost) {
    factors->least = boost > 0 ? zero : -1;
    factors->boost = boost;
    factors->factor(work);
    auto* const diagonal = work.scratch<double>(size_);
    factors->diagonal(work, diagonal);
    for (const double pivot : work.download(diagonal, size_))
      if (!(std::abs(pivot) > (boost > 0 ? 0 : zero))) throw Refusal{CUSOLVER_STATUS_ZERO_PIVOT};
  }

  void solve(SparseWork& work, int columns, double* x, int leading) const {
    expect(columns > 0 && leading >= size_, "a size is too small");
    expect(x != nullptr, "an array is null");
    auto* const vector = work.scratch<double>(size_);
    for (long j = 0; j < columns; ++j) {
      take_b_(work, CUDA_R_64F, x + j * leading, vector);
      factors->solve(work, vector);
      give_x_(work, CUDA_R_64F, vector, x + j * leading);
    }
  }

  std::optional<LineFactors> factors;

private:
  bool has_unit_u() const {
    return format_.diagonal == CUSOLVERRF_UNIT_DIAGONAL_STORED_U ||
           format_.diagonal == CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_U;
  }

  Pattern read(Work& work, GivenMatrix matrix) const {
    expect(matrix.count >= 0, "a size is negative");
    expect(matrix.offsets && (matrix.count == 0 || (matrix.indices && matrix.values)),
           "an array is null");
    const Pattern pattern(size_, size_, work.download(matrix.offsets, size_ + 1L),
                          work.download(matrix.indices, matrix.count), 0);
    return format_.order == CUSOLVERRF_MATRIX_FORMAT_CSC ? pattern.transposed() : pattern;
  }

  // Without the diagonal of ones. The values of U follow those of L.
  Entries given_factors(const Pattern& l, const Pattern& u, int l_count) const {
    Entries all;
    for (const Entry& entry : l.entries()) {
      expect(entry.row >= entry.column, "L has an entry above its diagonal");
      if (entry.row != entry.column || has_unit_u()) all.push_back(entry);
    }
    for (const Entry& entry : u.entries()) {
      expect(entry.row <= entry.column, "U has an entry below its diagonal");
      if (entry.row != entry.column || !has_unit_u())
        all.push_back({entry.row, entry.column, {counted(0UL + l_count + entry.source.entry)}});
    }
    return all;
  }

  // The pivots belong to U here, whichever factor had them.
  std::vector<double> line_values(const std::pair<Pattern, Pattern>& lines,
                                  const std::vector<double>& values) const {
    std::vector<double> result;
    for (const Pattern* side : {&lines.first, &lines.second})
      for (const Entry& entry : side->entries()) {
        const double value = fetch(entry.source, values.data(), 0.0);
        const double pivot = fetch(side->sources[side->offsets[entry.row]], values.data(), 0.0);
        if (!has_unit_u() || entry.row == entry.column)
          result.push_back(value);
        else
          result.push_back(side == &lines.first ? value / pivot : value * pivot);
      }
    return result;
  }

  int size_, count_;
  Format format_;
  Collector take_b_, give_x_;
};

} // namespace cuport::solver

struct cusolverRfCommon : cuport::solver::SparseSession {
  cuport::solver::Refactorisation& matrix() const {
    cuport::libraries::expect(state != nullptr, "no matrix has been set up");
    return *state;
  }

  std::unique_ptr<cuport::solver::Refactorisation> state;
  cuport::solver::Refactorisation::Format format;
  double zero = 0, boost = 0;
  // There is one algorithm, so these are only remembered.
  cusolverRfFactorization_t factor = CUSOLVERRF_FACTORIZATION_ALG0;
  cusolverRfTriangularSolve_t solve = CUSOLVERRF_TRIANGULAR_SOLVE_ALG1;
  cusolverRfResetValuesFastMode_t mode = CUSOLVERRF_RESET_VALUES_FAST_MODE_OFF;
};

using namespace cuport::solver;

namespace {

template <class Body>
cusolverStatus_t with_handle(const char* routine, cusolverRfHandle_t handle, const Body& body) {
  return checked(routine, [&] { body(context_of(handle)); });
}

template <class Body>
cusolverStatus_t with_matrix(const char* routine, cusolverRfHandle_t handle, const Body& body) {
  return with_handle(routine, handle, [&](cusolverRfCommon& it) {
    SparseWork work(it, routine);
    body(work, it.matrix());
  });
}

template <class A, class B> void give_both(A* first, B* second, A first_value, B second_value) {
  output(second);
  output(first) = first_value;
  *second = second_value;
}

} // namespace

cusolverStatus_t cusolverRfCreate(cusolverRfHandle_t* handle) { return create(__func__, handle); }

cusolverStatus_t cusolverRfDestroy(cusolverRfHandle_t handle) {
  return with_handle(__func__, handle, [](auto& it) { delete &it; });
}

cusolverStatus_t cusolverRfSetMatrixFormat(cusolverRfHandle_t handle,
                                           cusolverRfMatrixFormat_t format,
                                           cusolverRfUnitDiagonal_t diagonal) {
  return with_handle(__func__, handle,
                     [&](auto& it) { it.format = {one_of(format, 2), one_of(diagonal, 4)}; });
}

cusolverStatus_t cusolverRfGetMatrixFormat(cusolverRfHandle_t handle,
                                           cusolverRfMatrixFormat_t* format,
                                           cusolverRfUnitDiagonal_t* diagonal) {
  return with_handle(__func__, handle, [&](auto& it) {
    give_both(format, diagonal, it.format.order, it.format.diagonal);
  });
}

cusolverStatus_t cusolverRfSetNumericProperties(cusolverRfHandle_t handle, double zero,
                                                double boost) {
  return with_handle(__func__, handle, [&](auto& it) {
    expect(zero >= 0 && boost >= 0, "a limit for pivots is negative");
    it.zero = zero;
    it.boost = boost;
  });
}

cusolverStatus_t cusolverRfGetNumericProperties(cusolverRfHandle_t handle, double* zero,
                                                double* boost) {
  return with_handle(__func__, handle,
                     [&](auto& it) { give_both(zero, boost, it.zero, it.boost); });
}

cusolverStatus_t cusolverRfGetNumericBoostReport(cusolverRfHandle_t handle,
                                                 cusolverRfNumericBoostReport_t* report) {
  return with_handle(__func__, handle, [&](cusolverRfCommon& it) {
    SparseWork work(it, "cusolverRfGetNumericBoostReport");
    const bool is_used = it.state && it.state->factors->has_boosted(work);
    output(report) = is_used ? CUSOLVERRF_NUMERIC_BOOST_USED : CUSOLVERRF_NUMERIC_BOOST_NOT_USED;
  });
}

cusolverStatus_t cusolverRfSetAlgs(cusolverRfHandle_t handle, cusolverRfFactorization_t factor,
                                   cusolverRfTriangularSolve_t solve) {
  return with_handle(__func__, handle, [&](auto& it) {
    one_of(value_of(solve) - 1, 3);
    it.factor = one_of(factor, 3);
    it.solve = solve;
  });
}

cusolverStatus_t cusolverRfGetAlgs(cusolverRfHandle_t handle, cusolverRfFactorization_t* factor,
                                   cusolverRfTriangularSolve_t* solve) {
  return with_handle(__func__, handle,
                     [&](auto& it) { give_both(factor, solve, it.factor, it.solve); });
}

cusolverStatus_t cusolverRfSetResetValuesFastMode(cusolverRfHandle_t handle,
                                                  cusolverRfResetValuesFastMode_t mode) {
  return with_handle(__func__, handle, [&](auto& it) { it.mode = one_of(mode, 2); });
}

cusolverStatus_t cusolverRfGetResetValuesFastMode(cusolverRfHandle_t handle,
                                                  cusolverRfResetValuesFastMode_t* mode) {
  return with_handle(__func__, handle, [&](auto& it) { output(mode) = it.mode; });
}

#define GIVEN(x)                                                                                   \
  GivenMatrix { x##_count, x##_offsets, x##_indices, x##_values }
#define SETUP(name)                                                                                \
  cusolverStatus_t name(CUPORT_RF_SETUP) {                                                         \
    return with_handle(#name, handle, [&](cusolverRfCommon& it) {                                  \
      SparseWork work(it, #name, kPlansOnHost);                                                    \
      it.state = std::make_unique<Refactorisation>(work, it.format, n, GIVEN(a), GIVEN(l),         \
                                                   GIVEN(u), p, q);                                \
    });                                                                                            \
  }
SETUP(cusolverRfSetupHost)
SETUP(cusolverRfSetupDevice)

// Setting up has made the plan.
cusolverStatus_t cusolverRfAnalyze(cusolverRfHandle_t handle) {
  return with_handle(__func__, handle, [](auto& it) { it.matrix(); });
}

cusolverStatus_t cusolverRfResetValues(int n, CUPORT_RF_MATRIX(a), int* /*p*/, int* /*q*/,
                                       cusolverRfHandle_t handle) {
  return with_matrix(__func__, handle, [&](auto& work, auto& it) { it.reset(work, n, GIVEN(a)); });
}

cusolverStatus_t cusolverRfRefactor(cusolverRfHandle_t handle) {
  return with_matrix(__func__, handle,
                     [&](auto& work, auto& it) { it.refactor(work, handle->zero, handle->boost); });
}

cusolverStatus_t cusolverRfSolve(cusolverRfHandle_t handle, int* /*p*/, int* /*q*/, int nrhs,
                                 double* /*buffer*/, int /*ld_buffer*/, double* x, int ldx) {
  return with_matrix(__func__, handle, [&](auto& work, auto& it) { it.solve(work, nrhs, x, ldx); });
}
