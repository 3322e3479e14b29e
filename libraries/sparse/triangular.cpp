// Triangular solves: SpSV and SpSM.
#include "libraries/routines.h"
#include "libraries/sparse/levels.h"

#include <optional>

namespace cuport::sparse {
namespace {

// A copy of one triangle of op(A), with its rows in the order of their levels.
class Triangle {
public:
  Triangle(Work& work, const Sparse& a, const HostRows& rows, bool is_lower, bool is_unit)
      : size_(a.rows), type_(a.type), conjugates_(a.conjugates), is_unit_(is_unit),
        levels_(work, rows, is_lower) {
    std::vector<int> offsets = {0}, columns, entries, diagonals;
    for (const int row : levels_.rows()) {
      for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
        if (is_lower ? rows.columns[k] >= row : rows.columns[k] <= row) continue;
        columns.push_back(rows.columns[k]);
        entries.push_back(rows.entries[k]);
      }
      offsets.push_back(count_ = static_cast<int>(columns.size()));
      diagonals.push_back(rows.diagonals[row]);
    }
    offsets_ = work.upload(offsets);
    columns_ = work.upload(columns);
    entries_ = work.upload(entries);
    diagonal_entries_ = work.upload(diagonals);
    rows_ = work.upload(levels_.rows());
    values_ = DeviceMemory(columns.size() * size_of_data_type(type_));
    diagonal_ = DeviceMemory(diagonals.size() * size_of_data_type(type_));
    take_values(work, a.values, false);
  }

  bool suits(const Sparse& a) const { return a.rows == size_ && a.type == type_; }

  // From all the matrix's values, or from a vector that holds its diagonal.
  void take_values(Work& work, const void* values, bool is_diagonal) {
    with_number(type_, [&]<class T>(T) {
      const T* const from = static_cast<const T*>(values);
      if (!is_diagonal)
        work.launch_each(gather<T>, count_, from, entries_.as<int>(), conjugates_, values_.as<T>(),
                         count_);
      work.launch_each(gather<T>, size_, from, (is_diagonal ? rows_ : diagonal_entries_).as<int>(),
                       conjugates_, diagonal_.as<T>(), size_);
    });
  }

  void solve(Call& call, const void* alpha, Dense b, const Dense& x) const {
    // In place, each thread must read only the element that it goes on to write.
    const bool is_crossed =
        b.values == x.values && (b.steps.row != x.steps.row || b.steps.column != x.steps.column);
    with_number(type_, [&]<class T>(T) {
      const Scalar<T> factor = call.scalar<T>(alpha);
      if (x.count() == 0) return;
      if (b.conjugates || is_crossed) b = copied_by_rows(call, b);
      levels_.launch(call, solve_levels<T>, x.columns, offsets_.as<int>(), columns_.as<int>(),
                     values_.as<T>(), is_unit_ ? nullptr : diagonal_.as<T>(), b.as<T>(), b.steps,
                     x.as<T>(), x.steps, x.columns, factor.value, factor.at);
    });
  }

private:
  int size_, count_ = 0;
  cudaDataType type_;
  bool conjugates_, is_unit_;
  Levels levels_;
  DeviceMemory offsets_, columns_, entries_, diagonal_entries_, rows_, values_, diagonal_;
};

struct Analysis {
  std::optional<Triangle> triangle;
};

} // namespace
} // namespace cuport::sparse

struct cusparseSpSVDescr : cuport::sparse::Analysis {};
struct cusparseSpSMDescr : cuport::sparse::Analysis {};

namespace cuport::sparse {
namespace {

// op(A) X = alpha op(B). Only the solve needs B and X.
template <class Descriptor> struct System {
  Sparse check() const {
    const Sparse matrix = given(a).view.with(op_a);
    given(state);
    up_to(algorithm, 0);
    expect(matrix.rows == matrix.columns, "the matrix is not square");
    with_number(common_type({type, matrix.type}), [](auto) {});
    return matrix;
  }

  void build_kernel(Call& call) const {
    with_number(check().type, [&]<class T>(T) {
      const int* const indices = call.scratch<int>(1);
      T* const values = call.scratch<T>(1);
      call.launch(solve_levels<T>, 1, 1, indices, 0, 0, indices, indices, indices, values,
                  a->diagonal == CUSPARSE_DIAG_TYPE_UNIT ? nullptr : values, values, {}, values, {},
                  0, {}, call.scalar<T>(alpha).at);
    });
  }

  void analyse(Call& call) const {
    const Sparse matrix = check();
    matrix.check_arrays(call);
    const bool is_lower =
        (a->fill == CUSPARSE_FILL_MODE_LOWER) == (op_a == CUSPARSE_OPERATION_NON_TRANSPOSE);
    state->triangle.emplace(call, matrix, HostRows(call, matrix), is_lower,
                            a->diagonal == CUSPARSE_DIAG_TYPE_UNIT);
  }

  void solve(Call& call) const {
    const Sparse matrix = check();
    const Dense right = given(b).view.with(op_b), result = given(x).view;
    expect(right.rows == matrix.rows && result.rows == matrix.rows &&
               right.columns == result.columns,
           "the sizes of the operands do not fit together");
    common_type({type, right.type, result.type});
    expect(state->triangle && state->triangle->suits(matrix), "the matrix has not been analysed");
    call.needs(right.values, right.count());
    call.needs(result.values, result.count());
    state->triangle->solve(call, alpha, right, result);
  }

  cusparseOperation_t op_a, op_b;
  const void* alpha;
  cusparseConstSpMatDescr_t a;
  const Descriptor *b, *x;
  cudaDataType type;
  int algorithm;
  Analysis* state;
};

void update(Call& call, Analysis* state, const void* values, int part) {
  expect(given(state).triangle.has_value(), "the matrix has not been analysed");
  call.needs(values, 1);
  state->triangle->take_values(call, values, up_to(part, 1) == CUSPARSE_SPSV_UPDATE_DIAGONAL);
}

} // namespace
} // namespace cuport::sparse

using namespace cuport::sparse;

#define SOLVE(name, PARAMETERS, Descriptor, op_b, b, x)                                            \
  cusparseStatus_t name##_createDescr(name##Descr_t* state) { return create(__func__, state); }    \
  cusparseStatus_t name##_destroyDescr(name##Descr_t state) { return destroy(state); }             \
  cusparseStatus_t name##_bufferSize(PARAMETERS, size_t* bytes) {                                  \
    const System<Descriptor> system{op_a, op_b, alpha, a, b, x, type, value_of(algorithm), state}; \
    return rehearse(__func__, handle, bytes, [&](Call& call) { system.build_kernel(call); });      \
  }                                                                                                \
  cusparseStatus_t name##_analysis(PARAMETERS, void* /*buffer*/) {                                 \
    const System<Descriptor> system{op_a, op_b, alpha, a, b, x, type, value_of(algorithm), state}; \
    return run(__func__, handle, [&](Call& call) { system.analyse(call); });                       \
  }                                                                                                \
  cusparseStatus_t name##_solve(PARAMETERS) {                                                      \
    const System<Descriptor> system{op_a, op_b, alpha, a, b, x, type, value_of(algorithm), state}; \
    return run(__func__, handle, [&](Call& call) { system.solve(call); });                         \
  }                                                                                                \
  cusparseStatus_t name##_updateMatrix(cusparseHandle_t handle, name##Descr_t state, void* values, \
                                       name##Update_t part) {                                      \
    return run(__func__, handle,                                                                   \
               [&](Call& call) { update(call, state, values, value_of(part)); });                  \
  }
SOLVE(cusparseSpSV, CUPORT_SPSV, cusparseDnVecDescr, CUSPARSE_OPERATION_NON_TRANSPOSE, x, y)
SOLVE(cusparseSpSM, CUPORT_SPSM, cusparseDnMatDescr, op_b, b, c)
