// Products in which one operand is dense: SpMV, SpMM and SDDMM.
#include "libraries/sparse/arrange.h"

#include <algorithm>
#include <bit>

namespace cuport::sparse {
namespace {

int parts_of(const Sparse& a, int part) {
  return static_cast<int>(divided_up(long{a.rows} + a.count, part));
}

void cut(Work& work, const Sparse& a, int part, int* cut_rows) {
  const int cuts = parts_of(a, part) + 1;
  work.launch_each(cut_path, cuts, a.major.data, a.major.coding, a.rows, part, cuts, cut_rows);
}

// `known_cuts` may be null.
template <class T>
void multiply_rows(Work& work, const Sparse& a, int* known_cuts, const T* x, T* y, Scalar<T> alpha,
                   Scalar<T> beta) {
  const int tiles = parts_of(a, kTile<T>);
  // A search holds up its block, which costs less than a launch only while all blocks run at once.
  const bool finds_cuts = !known_cuts && tiles <= 4 * work.session().processors;
  T* const carries = work.scratch<T>(tiles);
  int* const cut_rows = known_cuts ? known_cuts : work.scratch<int>(tiles + 1);
  if (!known_cuts && !finds_cuts) cut(work, a, kTile<T>, cut_rows);
  work.launch(csr_product<T>, tiles, kThreads, a.major.data, a.major.coding, a.minor.data,
              a.minor.coding, a.as<T>(), a.rows, a.count, a.conjugates, cut_rows, finds_cuts, x, y,
              carries, alpha.value, alpha.at, beta.value, beta.at);
  work.launch_each(add_carries<T>, tiles - 1, a.major.data, a.major.coding, a.rows, cut_rows,
                   kTile<T>, tiles - 1, carries, y, {1, 0}, 1, alpha.value, alpha.at);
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
int lanes_for(int elements) {
  const unsigned wanted = std::max<long>(std::min(elements, 8), divided_up(elements, 4));
  return static_cast<int>(std::min(std::bit_ceil(wanted), 32U));
}

// `a` is plain CSR.
template <class T>
void multiply_matrix(Work& work, const Sparse& a, Dense b, const Dense& c, Scalar<T> alpha,
                     Scalar<T> beta) {
  const int n = c.columns, lanes = lanes_for(n);
  // Where rows of B are used many times over, making them dense pays.
  if (b.conjugates || (b.steps.column != 1 && n > 1 && a.count > b.rows))
    b = copied_by_rows(work, b);
  if (n == 1 && b.steps.row == 1 && c.steps.row == 1)
    return multiply_rows(work, a, nullptr, b.as<T>(), c.as<T>(), alpha, beta);

  const long column_blocks = divided_up(n, long{lanes} * kColumnsOfLane);
  supports(column_blocks <= 65535, "the dense matrices have too many columns");
  // Enough parts to fill the device a few times over, and no more, since each has a row of carries.
  const long enough = divided_up(8192L * work.session().processors, lanes * column_blocks);
  const int part = static_cast<int>(std::clamp((long{a.rows} + a.count) / enough, 32L, 1L << 30));
  const int parts = parts_of(a, part);
  int* const cut_rows = work.scratch<int>(parts + 1);
  T* const carries = work.scratch<T>(long{parts} * n);
  cut(work, a, part, cut_rows);
  work.launch(csr_dense_product<T>, dim3(divided_up(long{parts} * lanes, kThreads), column_blocks),
              kThreads, a.major.data, a.minor.data, a.as<T>(), a.rows, a.count, a.conjugates,
              cut_rows, part, parts, lanes, b.as<T>(), b.steps, c.as<T>(), c.steps, n, carries,
              alpha.value, alpha.at, beta.value, beta.at);
  work.launch_each(add_carries<T>, (parts - 1L) * n, a.major.data, {}, a.rows, cut_rows, part,
                   parts - 1, carries, c.as<T>(), c.steps, n, alpha.value, alpha.at);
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
    common_type({type, matrix.type, x->view.type, y->view.type});
    up_to(algorithm, CUSPARSE_SPMV_COO_ALG2);
    matrix.check_arrays(call);
    call.needs(x->view.values, matrix.count);
    call.needs(y->view.values, matrix.rows);
    return matrix;
  }

  void preprocess(Call& call) const {
    const Sparse matrix = check(call);
    if (matrix.format != CUSPARSE_FORMAT_CSR || matrix.count == 0) return;
    with_number(type, [&]<class T>(T) {
      a->cut_rows = DeviceMemory((parts_of(matrix, kTile<T>) + 1) * sizeof(int));
      cut(call, matrix, kTile<T>, a->cut_rows.as<int>());
      a->preprocessed_with = buffer;
    });
  }

  void operator()(Call& call) const {
    const Sparse matrix = check(call);
    with_number(type, [&]<class T>(T) {
      const Scalar<T> factor = call.scalar<T>(alpha), kept = call.scalar<T>(beta);
      const T* const in = x->view.as<T>();
      T* const out = y->view.as<T>();
      if (matrix.count == 0) return scale(call, y->view, kept);
      if (matrix.format == CUSPARSE_FORMAT_CSR) {
        int* const cuts =
            buffer && buffer == a->preprocessed_with ? a->cut_rows.as<int>() : nullptr;
        return multiply_rows(call, matrix, cuts, in, out, factor, kept);
      }
      // These two promise the same bits in every run, which atomic additions do not give.
      if (algorithm == CUSPARSE_SPMV_CSR_ALG2 || algorithm == CUSPARSE_SPMV_COO_ALG2)
        return multiply_rows(call, as_plain_csr<T>(call, matrix), nullptr, in, out, factor, kept);
      scale(call, y->view, kept);
      add_entries(call, matrix, in, out, factor);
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
  const void* buffer;
};

struct MatrixProduct {
  void operator()(Call& call) const {
    const int batches = common_batches(given(c).batches, given(a).batches, given(b).batches);
    check_shapes(a->view.with(op_a), b->view.with(op_b), c->view);
    if (value_of(algorithm) != CUSPARSE_SPMM_CSR_ALG3) up_to(algorithm, CUSPARSE_SPMM_CSR_ALG2);
    a->view.check_arrays(call);
    call.needs(b->view.values, b->view.count());
    call.needs(c->view.values, c->view.count());
    with_number(common_type({type, a->view.type, b->view.type, c->view.type}), [&]<class T>(T) {
      const Scalar<T> factor = call.scalar<T>(alpha), kept = call.scalar<T>(beta);
      for (int i = 0; i < batches && c->view.count() != 0; ++i) {
        const Work::Round round(call);
        if (a->view.count == 0)
          scale(call, c->batch(i), kept);
        else
          multiply_matrix(call, as_plain_csr<T>(call, a->batch(i).with(op_a)),
                          b->batch(i).with(op_b), c->batch(i), factor, kept);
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
    with_number(common_type({type, a->view.type, b->view.type, c->view.type}), [&]<class T>(T) {
      const Scalar<T> factor = call.scalar<T>(alpha), kept = call.scalar<T>(beta);
      for (int i = 0; i < batches; ++i) {
        const Work::Round round(call);
        const Sparse result = c->batch(i);
        const auto with_dense_rows = [&](const Dense& each) {
          const bool pays = each.steps.column != 1 && result.count > each.rows;
          return each.conjugates || pays ? copied_by_rows(call, each) : each;
        };
        const Dense left = with_dense_rows(a->batch(i).with(op_a));
        const Dense right = with_dense_rows(b->batch(i).with(op_b).transposed()).transposed();
        const Places places = places_of(call, result);
        const int lanes = lanes_for(left.columns);
        call.launch_each(sampled_product<T>, long{result.count} * lanes, places.rows,
                         places.columns, result.as<T>(), result.count, lanes, left.as<T>(),
                         left.steps, right.as<T>(), right.steps, left.columns, factor.value,
                         factor.at, kept.value, kept.at);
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
                  VectorProduct{op_a, alpha, a, x, beta, y, type, algorithm, nullptr});
}

cusparseStatus_t cusparseSpMV_preprocess(CUPORT_SPMV, void* buffer) {
  return run(__func__, handle, [&](Call& call) {
    VectorProduct{op_a, alpha, a, x, beta, y, type, algorithm, buffer}.preprocess(call);
  });
}

cusparseStatus_t cusparseSpMV(CUPORT_SPMV, void* buffer) {
  return run(__func__, handle, VectorProduct{op_a, alpha, a, x, beta, y, type, algorithm, buffer});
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
