// Incomplete factorisations with no fill-in: csrilu02 and csric02.
#include "libraries/routines.h"
#include "libraries/sparse/levels.h"

#include <optional>

namespace cuport::sparse {
namespace {

struct Factorisation {
  bool is_cholesky;
  std::optional<Levels> levels;
  int rows = 0, count = 0, base = 0;
  int missing_pivot = kSaturated; // The first row that has no diagonal entry.
  DeviceMemory diagonals, zero_pivot;
  double least = -1; // No pivot is boosted unless this is at least zero.
  std::byte boost[sizeof(cuDoubleComplex)] = {};
};

} // namespace
} // namespace cuport::sparse

struct csrilu02Info : cuport::sparse::Factorisation {
  csrilu02Info() : Factorisation{false} {}
};
struct csric02Info : cuport::sparse::Factorisation {
  csric02Info() : Factorisation{true} {}
};

namespace cuport::sparse {
namespace {

void build_factor_kernel(Call& call, const Sparse& a, Factorisation* state) {
  given(state);
  with_number(a.type, [&]<class T>(T) {
    call.launch(factor_levels<T>, 1, 1, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {});
  });
}

void analyse_factors(Call& call, const Sparse& a, Factorisation& state) {
  call.needs(a.major.data, a.count);
  call.needs(a.minor.data, a.count);
  const HostRows rows(call, a);
  for (int row = 0; row < a.rows; ++row)
    expect(std::is_sorted(rows.columns.begin() + rows.offsets[row],
                          rows.columns.begin() + rows.offsets[row + 1]),
           "the columns of a row are not sorted");
  state.levels.emplace(call, rows, true);
  state.rows = a.rows;
  state.count = a.count;
  state.base = a.major.coding.base;
  const auto missing = std::ranges::find(rows.diagonals, -1) - rows.diagonals.begin();
  state.missing_pivot = missing == a.rows ? kSaturated : static_cast<int>(missing);
  state.diagonals = call.upload(rows.diagonals);
  state.zero_pivot = call.upload(std::vector{state.missing_pivot});
}

void factor(Call& call, const Sparse& a, Factorisation& state) {
  expect(state.levels && state.rows == a.rows && state.count == a.count,
         "the matrix has not been analysed");
  a.check_arrays(call);
  const Rows rows = rows_of(call, a);
  call.copy(state.zero_pivot.as<int>(), &state.missing_pivot, sizeof(int));
  with_number(a.type, [&]<class T>(T) {
    state.levels->launch(call, factor_levels<T>, 1, rows.offsets, rows.columns,
                         state.diagonals.as<int>(), a.as<T>(), state.is_cholesky,
                         static_cast<RealOf<T>>(state.least), value_at<T>(state.boost),
                         state.zero_pivot.as<int>());
  });
}

void find_zero_pivot(Call& call, const Factorisation& state, int* result) {
  expect(state.levels.has_value(), "the matrix has not been analysed");
  call.needs(result, 1);
  const int row = call.download(state.zero_pivot.as<int>(), 1)[0];
  const int position = row == kSaturated ? -1 : row + state.base;
  call.deliver(result, &position);
  if (position >= 0) throw Refusal{CUSPARSE_STATUS_ZERO_PIVOT};
}

void set_boost(Call& call, Factorisation& state, const double* least, const void* boost,
               std::size_t bytes) {
  expect(least && boost, "a pointer to a scalar is null");
  call.copy(&state.least, least, sizeof *least);
  call.copy(state.boost, boost, bytes);
  call.wait();
}

} // namespace
} // namespace cuport::sparse

using namespace cuport::sparse;

#define FACTOR_STATE(Name, name)                                                                   \
  cusparseStatus_t cusparseCreate##Name##Info(name##Info_t* state) {                               \
    return create(__func__, state);                                                                \
  }                                                                                                \
  cusparseStatus_t cusparseDestroy##Name##Info(name##Info_t state) { return destroy(state); }      \
  cusparseStatus_t cusparseX##name##_zeroPivot(cusparseHandle_t handle, name##Info_t state,        \
                                               int* row) {                                         \
    return run(__func__, handle, [&](Call& call) { find_zero_pivot(call, given(state), row); });   \
  }
FACTOR_STATE(Csrilu02, csrilu02)
FACTOR_STATE(Csric02, csric02)

#define SQUARE(type) csr_of(m, m, count, offsets, columns, values, base_of(a), type)
#define FACTOR(P, T, type, name)                                                                   \
  cusparseStatus_t cusparse##P##name##_bufferSize(CUPORT_FACTOR(T, name), int* bytes) {            \
    return rehearse(__func__, handle, bytes,                                                       \
                    [&](Call& call) { build_factor_kernel(call, SQUARE(type), state); });          \
  }                                                                                                \
  cusparseStatus_t cusparse##P##name##_bufferSizeExt(CUPORT_FACTOR(T, name), size_t* bytes) {      \
    return rehearse(__func__, handle, bytes,                                                       \
                    [&](Call& call) { build_factor_kernel(call, SQUARE(type), state); });          \
  }                                                                                                \
  cusparseStatus_t cusparse##P##name##_analysis(CUPORT_FACTOR(const T, name),                      \
                                                cusparseSolvePolicy_t policy, void* /*buffer*/) {  \
    return run(__func__, handle, [&](Call& call) {                                                 \
      up_to(policy, CUSPARSE_SOLVE_POLICY_USE_LEVEL);                                              \
      analyse_factors(call, SQUARE(type), given(state));                                           \
    });                                                                                            \
  }                                                                                                \
  cusparseStatus_t cusparse##P##name(CUPORT_FACTOR(T, name), cusparseSolvePolicy_t policy,         \
                                     void* /*buffer*/) {                                           \
    return run(__func__, handle, [&](Call& call) {                                                 \
      up_to(policy, CUSPARSE_SOLVE_POLICY_USE_LEVEL);                                              \
      factor(call, SQUARE(type), given(state));                                                    \
    });                                                                                            \
  }
#define FACTORS(P, T, type)                                                                        \
  FACTOR(P, T, type, csrilu02)                                                                     \
  FACTOR(P, T, type, csric02)                                                                      \
  cusparseStatus_t cusparse##P##csrilu02_numericBoost(                                             \
      cusparseHandle_t handle, csrilu02Info_t state, int is_on, double* least, T* boost) {         \
    return run(__func__, handle, [&](Call& call) {                                                 \
      if (is_on) return set_boost(call, given(state), least, boost, sizeof(T));                    \
      given(state).least = -1;                                                                     \
    });                                                                                            \
  }
CUPORT_SPARSE_EACH_TYPE(FACTORS)
