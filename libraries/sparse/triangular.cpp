// Triangular solves: SpSV and SpSM.
#include "libraries/routines.h"
#include "libraries/sparse/levels.h"

#include <cuport/tools/library_calls.h>

#include <optional>

namespace cuport::sparse {
namespace {

// Elements for the count of tickets, which keep it out of the cache lines that are polled.
constexpr long kTicketRoom = 64;

// Whether a block that has started keeps running while others spin. A CPU's threads may take turns
// on one core, and OpenCL promises nothing.
bool can_blocks_wait() {
  constexpr unsigned kNvidia = 0x10DE, kAmd = 0x1002;
  const unsigned vendor = __cuportVendor();
  return vendor == kNvidia || vendor == kAmd;
}

// A copy of one triangle of op(A), with its rows in the order of their levels. So are the entries
// of each row, by their columns.
class Triangle {
public:
  Triangle(Work& work, const Sparse& a, const HostRows& rows, bool is_lower, bool is_unit)
      : size_(a.rows), type_(a.type), conjugates_(a.conjugates), is_unit_(is_unit),
        levels_(work, rows, is_lower) {
    std::vector<int> offsets = {0}, columns, entries, diagonals, places(size_), own;
    for (int place = 0; place < size_; ++place) places[levels_.rows()[place]] = place;
    for (const int row : levels_.rows()) {
      own.clear();
      for (int k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k)
        if (is_lower ? rows.columns[k] < row : rows.columns[k] > row) own.push_back(k);
      std::ranges::sort(own, {}, [&](int k) { return std::pair(places[rows.columns[k]], k); });
      for (const int k : own) {
        columns.push_back(rows.columns[k]);
        entries.push_back(rows.entries[k]);
      }
      offsets.push_back(count_ = static_cast<int>(columns.size()));
      diagonals.push_back(rows.diagonals[row]);
    }
    if (can_blocks_wait()) {
      cut_pieces(work);
      for (int& column : columns) column = places[column];
    }
    offsets_ = work.upload(offsets);
    columns_ = work.upload(columns);
    entries_ = work.upload(entries);
    diagonal_entries_ = work.upload(diagonals);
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
      work.launch_each(gather<T>, size_, from,
                       is_diagonal ? levels_.device_rows() : diagonal_entries_.as<int>(),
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
      if (pieces_ != 0) return solve_at_once(call, factor, b, x);
      levels_.launch(call, solve_levels<T>, x.columns, offsets_.as<int>(), columns_.as<int>(),
                     values_.as<T>(), is_unit_ ? nullptr : diagonal_.as<T>(), b.as<T>(), b.steps,
                     x.as<T>(), x.steps, x.columns, factor.value, factor.at);
    });
  }

private:
  void cut_pieces(Work& work) {
    const std::vector<int>& levels = levels_.starts();
    std::vector<int> starts;
    for (std::size_t level = 0; level + 1 < levels.size(); ++level) {
      for (long first = levels[level]; first < levels[level + 1]; first += kPiece)
        starts.push_back(static_cast<int>(first));
      widest_piece_ = std::clamp(levels[level + 1] - levels[level], widest_piece_, kPiece);
    }
    pieces_ = static_cast<int>(starts.size());
    starts.push_back(size_);
    piece_starts_ = work.upload(starts);
  }

  // Blocks that are far ahead of the level in hand only crowd the memory that they poll.
  template <class T>
  void solve_at_once(Call& call, Scalar<T> alpha, const Dense& b, const Dense& x) const {
    constexpr long kLevelsAhead = 3;
    const long slices = divided_up(long{widest_piece_} * x.columns, kPiece), all = pieces_ * slices;
    const long blocks =
        std::min({all, 16L * call.session().processors,
                  kLevelsAhead * divided_up(all, std::ssize(levels_.starts()) - 1)});
    T* const marks = call.scratch<T>(kTicketRoom + x.count());
    call.fill(marks, 0xFF, (kTicketRoom + x.count()) * sizeof(T));
    call.launch(solve_pieces<T>, blocks, kPiece, piece_starts_.as<int>(), pieces_, slices,
                reinterpret_cast<unsigned long long*>(marks), marks + kTicketRoom,
                levels_.device_rows(), offsets_.as<int>(), columns_.as<int>(), values_.as<T>(),
                is_unit_ ? nullptr : diagonal_.as<T>(), b.as<T>(), b.steps, x.as<T>(), x.steps,
                x.columns, alpha.value, alpha.at);
  }

  int size_, count_ = 0, pieces_ = 0, widest_piece_ = 0;
  cudaDataType type_;
  bool conjugates_, is_unit_;
  Levels levels_;
  DeviceMemory offsets_, columns_, entries_, diagonal_entries_, piece_starts_, values_, diagonal_;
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
      const T *const diagonal = a->diagonal == CUSPARSE_DIAG_TYPE_UNIT ? nullptr : values,
                     *const at = call.scalar<T>(alpha).at;
      if (!can_blocks_wait())
        return call.launch(solve_levels<T>, 1, 1, indices, 0, 0, indices, indices, indices, values,
                           diagonal, values, {}, values, {}, 0, {}, at);
      auto* const tickets = call.scratch<unsigned long long>(1);
      call.launch(solve_pieces<T>, 1, kPiece, indices, 0, 0, tickets, values, indices, indices,
                  indices, values, diagonal, values, {}, values, {}, 0, {}, at);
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
