// Products in which one operand is dense: SpMV, SpMM and SDDMM.
#include "libraries/sparse/arrange.h"
#include "libraries/sparse/narrow.h"

#include <algorithm>
#include <bit>

namespace cuport::sparse {
namespace {

int parts_of(const Sparse& a, int part) {
  return static_cast<int>(divided_up(long{a.rows} + a.count, part));
}

void cut(Work& work, const Sparse& a, int part, int* cut_rows) {
  const int cuts = parts_of(a, part) + 1, stretch = std::clamp(a.rows / cuts, 1, 32);
  work.launch_each(cut_path, divided_up(a.rows, stretch), a.major.data, a.major.coding, a.rows,
                   stretch, part, cuts, cut_rows);
}

Csr csr_in(const Sparse& a) {
  return {a.major.coding, a.minor.coding, a.rows, a.count, a.conjugates};
}

// How many of n columns a launch takes, if each needs so many bytes of scratch memory. It is all of
// them, or a multiple of `unit`.
int columns_at_once(int n, int unit, long bytes_of_column) {
  const long units = std::clamp((256L << 10) / (unit * bytes_of_column), 1L, 4096L);
  return static_cast<int>(std::min<long>(n, units * unit));
}

// csr_product keeps a cut and a meeting for each part. This makes them at most a byte for 512
// entries, which is twice what NVIDIA's library asks for, unless nearly all rows are empty. It is
// fastest on a vector if all its blocks run at once.
template <class T> int part_for(Work& work, const Sparse& a, bool is_vector) {
  constexpr long kEntries = 512 * (sizeof(int) + sizeof(T)), kRows = 16384;
  const long most = (is_vector ? 1L : 3L) *
                    work.resident_blocks(is_vector ? csr_product<T, true> : csr_product<T, false>);
  const long parts = std::clamp(std::max(a.count / kEntries - 1, a.rows / kRows), 1L, most);
  return static_cast<int>(std::min(divided_up(long{a.rows} + a.count, parts), 1L << 30));
}

template <class T> struct KeptParts {
  T* meetings;
  int* cut_rows;
};

// A launch costs a tenth of a large product, so the cuts of csr_product are kept for the next call,
// and only now and then found anew in case the matrix has changed.
template <class T> KeptParts<T> kept_parts(Work& work, const Sparse& a, int part, int columns) {
  constexpr long kUsesOfCuts = 64;
  const long parts = parts_of(a, part);
  const Work::Kept kept = work.keep(
      {reinterpret_cast<long>(a.major.data), a.rows, a.count, 32L * part + long{sizeof(T)}},
      parts * columns * sizeof(T) + (parts + 1) * sizeof(int));
  T* const meetings = static_cast<T*>(kept.memory);
  int* const cut_rows = meetings ? reinterpret_cast<int*>(meetings + parts * columns) : nullptr;
  if (kept.uses % kUsesOfCuts == 0) cut(work, a, part, cut_rows);
  return {meetings, cut_rows};
}

// `a` is CSR, and the columns of `b` are dense.
template <class T>
void multiply_columns(Work& work, const Sparse& a, const Dense& b, const Dense& c, Scalar<T> alpha,
                      Scalar<T> beta) {
  const int part = part_for<T>(work, a, c.columns == 1), parts = parts_of(a, part);
  const int most = columns_at_once(c.columns, kColumnsOfBlock, parts * long{sizeof(T)});
  const auto [meetings, cut_rows] = kept_parts<T>(work, a, part, most);
  for (long first = 0; first < c.columns; first += most) {
    const int n = static_cast<int>(std::min<long>(most, c.columns - first));
    work.launch(c.columns == 1 ? csr_product<T, true> : csr_product<T, false>,
                dim3(parts, divided_up(n, kColumnsOfBlock)), kThreads, csr_in(a), a.major.data,
                a.minor.data, a.as<T>(), cut_rows, part, meetings, b.column<T>(first),
                c.column<T>(first), {b.steps, c.steps, n}, alpha.value, alpha.at, beta.value,
                beta.at);
  }
}

template <class T> bool has_packed_rows(const Dense& matrix) {
  return matrix.steps.column == 1 && matrix.steps.row % kPacked<T> == 0 &&
         matrix.columns % kPacked<T> == 0 &&
         reinterpret_cast<std::uintptr_t>(matrix.values) % (kPacked<T> * sizeof(T)) == 0;
}

// `a` is plain CSR, and the rows of `b` are dense.
template <class T>
void multiply_rows(Work& work, const Sparse& a, const Dense& b, const Dense& c, Scalar<T> alpha,
                   Scalar<T> beta) {
  const bool is_packed = has_packed_rows<T>(b) && has_packed_rows<T>(c);
  const int width = is_packed ? kPacked<T> : 1;
  const int lane_bits = std::min<int>(std::bit_width(c.columns / width - 1U), is_packed ? 4 : 5);
  const int of_block = width << lane_bits;
  // A small product is cut finer, to fill the device. But a block's worth of carries takes at most
  // a byte for 3 entries, which is twice what NVIDIA's library asks for.
  const long path = long{a.rows} + a.count, bytes = of_block * sizeof(T) + sizeof(int);
  const long wanted = divided_up(4L * work.session().processors, divided_up(c.columns, of_block));
  const long least = divided_up(3 * bytes * path / a.count, kThreads);
  const int part = static_cast<int>(
      std::min<long>(std::max(path / wanted / kThreads, least) * kThreads, kLongestPart));
  const int parts = parts_of(a, part);
  const int most = columns_at_once(c.columns, of_block, parts * long{sizeof(T)});
  int* const cut_rows = work.scratch<int>(parts + 1);
  T* const carries = work.scratch<T>(long{parts} * most);
  cut(work, a, part, cut_rows);
  for (long first = 0; first < c.columns; first += most) {
    const int n = static_cast<int>(std::min<long>(most, c.columns - first));
    work.launch(is_packed ? csr_dense_product<T, true> : csr_dense_product<T, false>,
                dim3(parts, divided_up(n, of_block)), kThreads, csr_in(a), a.major.data,
                a.minor.data, a.as<T>(), cut_rows, part, lane_bits, carries, b.column<T>(first),
                c.column<T>(first), {b.steps, c.steps, n}, alpha.value, alpha.at, beta.value,
                beta.at);
    work.launch_each(add_carries<T>, (parts - 1L) * n, a.major.data, a.rows, cut_rows, part,
                     parts - 1, carries, c.column<T>(first), c.steps, n, alpha.value, alpha.at);
  }
}

template <class T>
void add_entries(Work& work, const Sparse& a, const T* x, T* y, Scalar<T> alpha) {
  Indices rows = a.major, columns = a.minor;
  if (a.is_compressed()) {
    rows = a.minor;
    columns = {work.scratch<int>(a.count)};
    work.launch_each(expand_offsets, a.count, a.major.data, a.major.coding, a.columns, columns.data,
                     {}, a.count);
  }
  work.launch(coo_product<T>, divided_up(a.count, kTile<T>), kThreads, rows.data, rows.coding,
              columns.data, columns.coding, a.as<T>(), a.count, a.conjugates, x, y, alpha.value,
              alpha.at);
}

template <class T> Sparse as_plain_csr(Work& work, Sparse a) {
  const Rows rows = rows_of(work, a);
  a.values = const_cast<T*>(values_in<T>(work, rows, a));
  a.format = CUSPARSE_FORMAT_CSR;
  a.major = {const_cast<int*>(rows.offsets)};
  a.minor = {const_cast<int*>(rows.columns)};
  return a;
}

// Lanes that share an entry read neighbouring elements, at least a memory sector's worth.
int lane_bits_for(int elements) {
  const unsigned wanted = std::max<long>(std::min(elements, 8), divided_up(elements, 4));
  return std::countr_zero(std::min(std::bit_ceil(wanted), 32U));
}

template <class T>
void multiply_matrix(Work& work, const Sparse& a, Dense b, const Dense& c, Scalar<T> alpha,
                     Scalar<T> beta) {
  if (b.conjugates) b = copied_by_rows(work, b);
  if (b.steps.row != 1) return multiply_rows(work, as_plain_csr<T>(work, a), b, c, alpha, beta);
  multiply_columns(work, a.format == CUSPARSE_FORMAT_CSR ? a : as_plain_csr<T>(work, a), b, c,
                   alpha, beta);
}

// An entry in row i and column j of `c` is for row i of `a` and row j of `b`.
template <class T>
void sample(Work& work, const Sparse& c, Dense a, Dense b, Scalar<T> alpha, Scalar<T> beta) {
  if (c.format == CUSPARSE_FORMAT_CSC) return sample(work, c.transposed(), b, a, alpha, beta);
  for (Dense* each : {&a, &b})
    if (each->conjugates || (each->steps.column != 1 && c.count > each->rows))
      *each = copied_by_rows(work, *each);
  const bool is_packed = has_packed_rows<T>(a) && has_packed_rows<T>(b);
  const int lane_bits = lane_bits_for(a.columns / (is_packed ? kPacked<T> : 1));
  const int entries = kSampled * kThreads >> lane_bits;
  const int blocks = static_cast<int>(divided_up(c.count, entries));
  int* const block_rows = c.is_compressed() ? work.scratch<int>(blocks + 1L) : nullptr;
  if (c.is_compressed())
    work.launch_each(rows_of_blocks, blocks + 1L, c.major.data, csr_in(c), entries, blocks,
                     block_rows);
  work.launch(is_packed ? sampled_product<T, true> : sampled_product<T, false>, blocks, kThreads,
              csr_in(c), c.major.data, c.minor.data, c.as<T>(), block_rows, lane_bits, a.as<T>(),
              a.steps, b.as<T>(), b.steps, a.columns, alpha.value, alpha.at, beta.value, beta.at);
}

template <class A, class B, class C> void check_shapes(const A& a, const B& b, const C& c) {
  expect(a.rows == c.rows && a.columns == b.rows && b.columns == c.columns,
         "the sizes of the operands do not fit together");
}

struct VectorProduct {
  // Returns op(A).
  Sparse check(const Call& call) const {
    const Sparse matrix = given(a).view.with(operation);
    check_shapes(matrix, given(x).view, given(y).view);
    product_type(type, matrix.type, x->view.type, y->view.type);
    up_to(algorithm, CUSPARSE_SPMV_COO_ALG2);
    matrix.check_arrays(call);
    call.needs(x->view.values, matrix.count);
    call.needs(y->view.values, matrix.rows);
    return matrix;
  }

  void preprocess(Call& call) const {
    const Sparse matrix = check(call);
    if (matrix.format != CUSPARSE_FORMAT_CSR || matrix.count == 0) return;
    with_number(
        type, [&]<class T>(T) { kept_parts<T>(call, matrix, part_for<T>(call, matrix, true), 1); });
  }

  void operator()(Call& call) const {
    const Sparse stored = check(call);
    with_number(type, [&]<class T>(T) {
      const Scalar<T> factor = call.scalar<T>(alpha), kept = call.scalar<T>(beta);
      const Sparse matrix = widened(call, stored);
      const Dense out = widened(call, y->view, kept.may_be_nonzero());
      // The two algorithms promise the same bits in every run, which atomic additions do not give.
      const bool is_by_rows = matrix.format == CUSPARSE_FORMAT_CSR ||
                              algorithm == CUSPARSE_SPMV_CSR_ALG2 ||
                              algorithm == CUSPARSE_SPMV_COO_ALG2;
      if (matrix.count == 0 || !is_by_rows) scale(call, out, kept);
      if (matrix.count != 0 && is_by_rows)
        multiply_matrix(call, matrix, widened(call, x->view), out, factor, kept);
      else if (matrix.count != 0)
        add_entries(call, matrix, widened(call, x->view).as<T>(), out.as<T>(), factor);
      write_back(call, out, y->view);
    });
  }

  cusparseOperation_t operation;
  const void* alpha;
  cusparseConstSpMatDescr_t a;
  cusparseConstDnVecDescr_t x;
  const void* beta;
  cusparseDnVecDescr_t y;
  cudaDataType type;
  cusparseSpMVAlg_t algorithm;
};

struct MatrixProduct {
  void operator()(Call& call) const {
    const int batches = common_batches(given(c).batches, given(a).batches, given(b).batches);
    check_shapes(a->view.with(op_a), b->view.with(op_b), c->view);
    if (value_of(algorithm) != CUSPARSE_SPMM_CSR_ALG3) up_to(algorithm, CUSPARSE_SPMM_CSR_ALG2);
    a->view.check_arrays(call);
    call.needs(b->view.values, b->view.count());
    call.needs(c->view.values, c->view.count());
    with_number(product_type(type, a->view.type, b->view.type, c->view.type), [&]<class T>(T) {
      const Scalar<T> factor = call.scalar<T>(alpha), kept = call.scalar<T>(beta);
      for (int i = 0; i < batches && c->view.count() != 0; ++i) {
        const Work::Round round(call);
        const Dense out = widened(call, c->batch(i), kept.may_be_nonzero());
        if (a->view.count == 0)
          scale(call, out, kept);
        else
          multiply_matrix(call, widened(call, a->batch(i)).with(op_a),
                          widened(call, b->batch(i)).with(op_b), out, factor, kept);
        write_back(call, out, c->batch(i));
      }
    });
  }

  cusparseOperation_t op_a, op_b;
  const void* alpha;
  cusparseConstSpMatDescr_t a;
  cusparseConstDnMatDescr_t b;
  const void* beta;
  cusparseDnMatDescr_t c;
  cudaDataType type;
  cusparseSpMMAlg_t algorithm;
};

struct SampledProduct {
  void operator()(Call& call) const {
    const int batches = common_batches(given(c).batches, given(a).batches, given(b).batches);
    check_shapes(a->view.with(op_a), b->view.with(op_b), c->view);
    up_to(algorithm, CUSPARSE_SDDMM_ALG_DEFAULT);
    c->view.check_arrays(call);
    call.needs(a->view.values, a->view.count());
    call.needs(b->view.values, b->view.count());
    with_number(product_type(type, a->view.type, b->view.type, c->view.type), [&]<class T>(T) {
      const Scalar<T> factor = call.scalar<T>(alpha), kept = call.scalar<T>(beta);
      for (int i = 0; i < batches && c->view.count != 0; ++i) {
        const Work::Round round(call);
        const Sparse out = widened(call, c->batch(i), kept.may_be_nonzero());
        const Dense left = widened(call, a->batch(i)), right = widened(call, b->batch(i));
        sample(call, out, left.with(op_a), right.with(op_b).transposed(), factor, kept);
        write_back(call, out, c->batch(i));
      }
    });
  }

  cusparseOperation_t op_a, op_b;
  const void* alpha;
  cusparseConstDnMatDescr_t a, b;
  const void* beta;
  cusparseSpMatDescr_t c;
  cudaDataType type;
  cusparseSDDMMAlg_t algorithm;
};

} // namespace
} // namespace cuport::sparse

using namespace cuport::sparse;

cusparseStatus_t cusparseSpMV_bufferSize(CUPORT_SPMV, size_t* bytes) {
  return rehearse(__func__, handle, bytes,
                  VectorProduct{op_a, alpha, a, x, beta, y, type, algorithm});
}

cusparseStatus_t cusparseSpMV_preprocess(CUPORT_SPMV, void* /*buffer*/) {
  return run(__func__, handle, [&](Call& call) {
    VectorProduct{op_a, alpha, a, x, beta, y, type, algorithm}.preprocess(call);
  });
}

cusparseStatus_t cusparseSpMV(CUPORT_SPMV, void* /*buffer*/) {
  return run(__func__, handle, VectorProduct{op_a, alpha, a, x, beta, y, type, algorithm});
}

// These two have nothing to keep from one call to the next.
#define PRODUCT(name, PARAMETERS, Product)                                                         \
  cusparseStatus_t name##_bufferSize(PARAMETERS, size_t* bytes) {                                  \
    return rehearse(__func__, handle, bytes,                                                       \
                    Product{op_a, op_b, alpha, a, b, beta, c, type, algorithm});                   \
  }                                                                                                \
  cusparseStatus_t name##_preprocess(PARAMETERS, void* /*buffer*/) {                               \
    size_t bytes = 0;                                                                              \
    return rehearse(__func__, handle, &bytes,                                                      \
                    Product{op_a, op_b, alpha, a, b, beta, c, type, algorithm});                   \
  }                                                                                                \
  cusparseStatus_t name(PARAMETERS, void* /*buffer*/) {                                            \
    return run(__func__, handle, Product{op_a, op_b, alpha, a, b, beta, c, type, algorithm});      \
  }
PRODUCT(cusparseSpMM, CUPORT_SPMM, MatrixProduct)
PRODUCT(cusparseSDDMM, CUPORT_SDDMM, SampledProduct)
