// From one format to another, and into sorted order.
#include "libraries/sparse/arrange.h"
#include "libraries/sparse/narrow.h"

#include <algorithm>

namespace cuport::sparse {
namespace {

void check_same_shape(const Sparse& sparse, const Dense& dense) {
  expect(sparse.rows == dense.rows && sparse.columns == dense.columns,
         "the matrices have different sizes");
  common_type({sparse.type, dense.type});
}

void to_dense(Call& call, const Sparse& a, const Dense& b) {
  check_same_shape(a, b);
  a.check_arrays(call);
  call.needs(b.values, b.count());
  const Sparse from = widened(call, a);
  const Dense to = widened(call, b, false);
  with_number(from.type, [&]<class T>(T) {
    const Places places = places_of(call, a);
    if ((to.rows - 1) * to.steps.row + (to.columns - 1) * to.steps.column + 1 == to.count())
      call.clear(to.values, to.count() * sizeof(T));
    else
      scale<T>(call, to, {});
    call.launch_each(scatter<T>, a.count, from.as<T>(), places.rows, places.columns, a.count,
                     to.as<T>(), to.steps, false, {}, nullptr);
  });
  write_back(call, to, b);
}

// Where the entries of each chunk of a dense matrix's rows start.
class Nonzeros {
public:
  Nonzeros(Call& call, const Dense& matrix)
      : call_(call), matrix_(matrix), across_(static_cast<int>(divided_up(matrix.columns, kChunk))),
        chunks_(long{matrix.rows} * across_) {
    call.needs(matrix.values, matrix.count());
    matrix_ = widened(call, matrix);
    starts_ = call.scratch<int>(chunks_ + 1);
    find({});
    scan(call, starts_, chunks_);
  }

  const int* total_at() const { return starts_ + chunks_; }
  int total() const { return total_of(call_, starts_, chunks_); }

  void store_rows(Indices to, bool as_lengths) const {
    call_.launch_each(starts_of_rows, matrix_.rows + 1L, starts_, across_, matrix_.rows, as_lengths,
                      to.data, to.coding);
  }

  // Stores the entries in `to`, or counts them if that has no values.
  void find(const Sparse& to) const {
    const Indices rows = to.is_compressed() ? Indices{} : to.major;
    with_number(matrix_.type, [&]<class T>(T) {
      call_.launch_each(find_nonzeros<T>, chunks_, matrix_.as<T>(), matrix_.steps, matrix_.rows,
                        matrix_.columns, starts_, to.as<T>(), rows.data, rows.coding, to.minor.data,
                        to.minor.coding);
    });
  }

private:
  Call& call_;
  Dense matrix_;
  int across_;
  long chunks_;
  int* starts_ = nullptr;
};

// Leaves the offsets in the sparse matrix, if it has an array for them.
Nonzeros nonzeros_for(Call& call, cusparseConstDnMatDescr_t a, cusparseSpMatDescr_t b,
                      cusparseDenseToSparseAlg_t algorithm) {
  const Sparse& to = given(b).view;
  check_same_shape(to, given(a).view);
  up_to(algorithm, CUSPARSE_DENSETOSPARSE_ALG_DEFAULT);
  const Nonzeros found(call, to.format == CUSPARSE_FORMAT_CSC ? a->view.transposed() : a->view);
  if (to.is_compressed() && to.major.data) found.store_rows(to.major, false);
  return found;
}

void count_nonzeros(Call& call, cusparseDirection_t direction, const Dense& matrix, int* counts,
                    int* total) {
  const bool is_by_rows = up_to(direction, CUSPARSE_DIRECTION_COLUMN) == CUSPARSE_DIRECTION_ROW;
  const Dense lines = is_by_rows ? matrix : matrix.transposed();
  call.needs(counts, lines.rows);
  call.needs(total, 1);
  const Nonzeros found(call, lines);
  found.store_rows({counts}, true);
  call.deliver(total, found.total_at());
}

struct CsrToCsc {
  void operator()(Call& call) const {
    const bool has_values = up_to(action, CUSPARSE_ACTION_NUMERIC) == CUSPARSE_ACTION_NUMERIC;
    const Sparse from = csr_of(m, n, count, offsets, columns, values, base, type).transposed();
    const Sparse to = csr_of(n, m, count, csc_offsets, csc_rows, csc_values, base, type);
    expect(value_of(algorithm) == CUSPARSE_CSR2CSC_ALG1, "the algorithm is unknown");
    for (const Sparse& each : {from, to}) {
      call.needs(each.major.data, count);
      call.needs(each.minor.data, count);
      if (has_values) call.needs(each.values, count);
    }
    const Rows rows = rows_of(call, from);
    if (has_values) {
      const Sparse in = widened(call, from), out = widened(call, to, false);
      with_number(in.type, [&]<class T>(T) {
        call.launch_each(gather<T>, count, in.as<T>(), rows.order, false, out.as<T>(), count);
      });
      write_back(call, out, to);
    }
    if (csc_offsets) store(call, rows.offsets, nullptr, to.major, n + 1L);
    store(call, rows.columns, nullptr, to.minor, count);
  }

  int m, n, count;
  const void* values;
  const int *offsets, *columns;
  void* csc_values;
  int *csc_offsets, *csc_rows;
  cudaDataType type;
  cusparseAction_t action;
  cusparseIndexBase_t base;
  cusparseCsr2CscAlg_t algorithm;
};

void check_sizes(int m, int n, int count) {
  expect(m >= 0 && n >= 0 && count >= 0, "a size is negative");
}

// The indices keep their base. `lines` is left alone unless it is `sorted_lines` too.
void sort_entries(Call& call, int m, int n, int count, const int* lines, int* sorted_lines,
                  int* others, int* order) {
  check_sizes(m, n, count);
  call.needs(lines, count);
  call.needs(others, count);
  const SortedPlaces sorted = sort_places(call, {lines, others}, count, m, n);
  const std::size_t bytes = count * sizeof(int);
  if (sorted_lines) call.copy(sorted_lines, sorted.rows, bytes);
  call.copy(others, sorted.columns, bytes);
  if (!order) return;
  int* const moved_order = call.scratch<int>(count);
  store(call, order, sorted.order, {moved_order}, count);
  call.copy(order, moved_order, bytes);
}

void sort_lines(Call& call, int lines, int width, int count, cusparseMatDescr_t a,
                const int* offsets, int* others, int* order) {
  check_sizes(lines, width, count);
  call.needs(offsets, count);
  const Coding coding = {base_of(a)};
  int* const entry_lines = call.scratch<int>(count);
  call.launch_each(expand_offsets, count, offsets, coding, lines, entry_lines, {}, count);
  sort_entries(call, lines, width, count, entry_lines, nullptr, others, order);
}

} // namespace
} // namespace cuport::sparse

using namespace cuport::sparse;

cusparseStatus_t cusparseSparseToDense_bufferSize(CUPORT_TO_DENSE, size_t* bytes) {
  return rehearse(__func__, handle, bytes, [&](Call& call) {
    up_to(algorithm, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
    to_dense(call, given(a).view, given(b).view);
  });
}

cusparseStatus_t cusparseSparseToDense(CUPORT_TO_DENSE, void* /*buffer*/) {
  return run(__func__, handle, [&](Call& call) {
    up_to(algorithm, CUSPARSE_SPARSETODENSE_ALG_DEFAULT);
    to_dense(call, given(a).view, given(b).view);
  });
}

cusparseStatus_t cusparseDenseToSparse_bufferSize(CUPORT_TO_SPARSE, size_t* bytes) {
  return rehearse(__func__, handle, bytes,
                  [&](Call& call) { nonzeros_for(call, a, b, algorithm); });
}

cusparseStatus_t cusparseDenseToSparse_analysis(CUPORT_TO_SPARSE, void* /*buffer*/) {
  return run(__func__, handle, [&](Call& call) {
    const int count = nonzeros_for(call, a, b, algorithm).total();
    b->view.count = count;
  });
}

cusparseStatus_t cusparseDenseToSparse_convert(CUPORT_TO_SPARSE, void* /*buffer*/) {
  return run(__func__, handle, [&](Call& call) {
    given(b).view.check_arrays(call);
    const Nonzeros found = nonzeros_for(call, a, b, algorithm);
    if (b->view.count == 0) return;
    const Sparse to = widened(call, b->view, false);
    found.find(to);
    write_back(call, to, b->view);
  });
}

#define NNZ(P, T, type)                                                                            \
  cusparseStatus_t cusparse##P##nnz(cusparseHandle_t handle, cusparseDirection_t direction, int m, \
                                    int n, cusparseMatDescr_t a, const T* values, int leading,     \
                                    int* counts, int* total) {                                     \
    return run(__func__, handle, [&](Call& call) {                                                 \
      base_of(a);                                                                                  \
      count_nonzeros(call, direction, dense_of(m, n, leading, values, type, CUSPARSE_ORDER_COL),   \
                     counts, total);                                                               \
    });                                                                                            \
  }
CUPORT_SPARSE_EACH_TYPE(NNZ)

cusparseStatus_t cusparseCsr2cscEx2_bufferSize(CUPORT_CSR2CSC, size_t* bytes) {
  return rehearse(__func__, handle, bytes,
                  CsrToCsc{m, n, count, values, offsets, columns, csc_values, csc_offsets, csc_rows,
                           type, action, base, algorithm});
}

cusparseStatus_t cusparseCsr2cscEx2(CUPORT_CSR2CSC, void* /*buffer*/) {
  return run(__func__, handle,
             CsrToCsc{m, n, count, values, offsets, columns, csc_values, csc_offsets, csc_rows,
                      type, action, base, algorithm});
}

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* rows, int count, int m,
                                  int* offsets, cusparseIndexBase_t base) {
  return run(__func__, handle, [&](Call& call) {
    check_sizes(m, 0, count);
    const Coding coding = {up_to(base, CUSPARSE_INDEX_BASE_ONE)};
    call.needs(rows, count);
    call.needs(offsets, m);
    if (offsets) call.launch_each(compress_lines, m + 1L, rows, coding, count, offsets, coding, m);
  });
}

cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* offsets, int count, int m,
                                  int* rows, cusparseIndexBase_t base) {
  return run(__func__, handle, [&](Call& call) {
    check_sizes(m, 0, count);
    const Coding coding = {up_to(base, CUSPARSE_INDEX_BASE_ONE)};
    call.needs(offsets, count);
    call.needs(rows, count);
    call.launch_each(expand_offsets, count, offsets, coding, m, rows, coding, count);
  });
}

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int count, int* order) {
  return run(__func__, handle, [&](Call& call) {
    check_sizes(0, 0, count);
    call.needs(order, count);
    store(call, nullptr, nullptr, {order}, count);
  });
}

#define SORT_BUFFER(format)                                                                        \
  cusparseStatus_t cusparseX##format##sort_bufferSizeExt(CUPORT_SORT, const int*, const int*,      \
                                                         size_t* bytes) {                          \
    return rehearse(__func__, handle, bytes, [&](Call& call) {                                     \
      sort_entries(call, m, n, count, nullptr, nullptr, nullptr, nullptr);                         \
    });                                                                                            \
  }
SORT_BUFFER(coo)
SORT_BUFFER(csr)
SORT_BUFFER(csc)

cusparseStatus_t cusparseXcoosortByRow(CUPORT_SORT, int* rows, int* columns, int* order,
                                       void* /*buffer*/) {
  return run(__func__, handle,
             [&](Call& call) { sort_entries(call, m, n, count, rows, rows, columns, order); });
}

cusparseStatus_t cusparseXcoosortByColumn(CUPORT_SORT, int* rows, int* columns, int* order,
                                          void* /*buffer*/) {
  return run(__func__, handle,
             [&](Call& call) { sort_entries(call, n, m, count, columns, columns, rows, order); });
}

cusparseStatus_t cusparseXcsrsort(CUPORT_SORT, cusparseMatDescr_t a, const int* offsets,
                                  int* columns, int* order, void* /*buffer*/) {
  return run(__func__, handle,
             [&](Call& call) { sort_lines(call, m, n, count, a, offsets, columns, order); });
}

cusparseStatus_t cusparseXcscsort(CUPORT_SORT, cusparseMatDescr_t a, const int* offsets, int* rows,
                                  int* order, void* /*buffer*/) {
  return run(__func__, handle,
             [&](Call& call) { sort_lines(call, n, m, count, a, offsets, rows, order); });
}
