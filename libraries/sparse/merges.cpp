// Routines whose result is a new sparse matrix: the product SpGEMM, and the sum csrgeam2.
#include "libraries/sparse/arrange.h"

#include <optional>

struct cusparseSpGEMMDescr {
  // A B in plain CSR, without alpha.
  struct Result {
    int rows, count;
    cudaDataType type;
    cuport::libraries::DeviceMemory offsets, columns, values;
  };

  int64_t products = 0;
  std::optional<Result> result;
};

namespace cuport::sparse {
namespace {

// Makes every product of two entries, sorts them by their place, and sums each run. The work is
// even whatever the matrices are like, and the sums have a fixed order.
class SparseProduct {
public:
  SparseProduct(Call& call, CUPORT_SPGEMM)
      : call_(call), handle_(given(handle)), a_(given(a).view), b_(given(b).view), c_(given(c)),
        state_(given(state)), alpha_(alpha), beta_(beta) {
    up_to(algorithm, CUSPARSE_SPGEMM_ALG3);
    supports(value_of(op_a) == CUSPARSE_OPERATION_NON_TRANSPOSE &&
                 value_of(op_b) == CUSPARSE_OPERATION_NON_TRANSPOSE,
             "neither operand may be transposed");
    supports(c_.view.format == CUSPARSE_FORMAT_CSR, "the result must be CSR");
    expect(a_.rows == c_.view.rows && a_.columns == b_.rows && b_.columns == c_.view.columns,
           "the sizes of the operands do not fit together");
    with_number(common_type({type, a_.type, b_.type, c_.view.type}), [](auto) {});
    a_.check_arrays(call);
    b_.check_arrays(call);
  }

  void count() {
    a_places_ = places_of(call_, a_);
    b_rows_ = rows_of(call_, b_);
    starts_ = call_.scratch<int>(a_.count + 1L);
    call_.launch_each(count_products, a_.count, a_places_.columns, a_.count, b_rows_.offsets,
                      starts_);
    scan(call_, starts_, a_.count);
    products_ = total_of(call_, starts_, a_.count);
    if (!call_.is_rehearsal()) state_.products = products_;
  }

  void compute() {
    count();
    with_number(a_.type, [&]<class T>(T) { state_.result = sum_products<T>(); });
    c_.view.count = state_.result->count;
  }

  // A rehearsal finds no products, and builds the kernels of all the stages.
  void rehearse_once() {
    if (!handle_.rehearsed_products.insert(a_.type).second) return;
    count();
    with_number(a_.type, [&]<class T>(T) {
      sum_products<T>();
      copy_values(call_.scratch<T>(1), call_.scratch<T>(1), 0);
    });
  }

  void copy() {
    const Sparse& c = c_.view;
    const auto& result = state_.result;
    expect(result && result->rows == c.rows && result->count == c.count && result->type == c.type,
           "cusparseSpGEMM_compute has not been called for these matrices");
    c.check_arrays(call_);
    with_number(c.type,
                [&]<class T>(T) { copy_values(result->values.as<T>(), c.as<T>(), c.count); });
    if (c.major.data) store(call_, result->offsets.as<int>(), nullptr, c.major, c.rows + 1L);
    store(call_, result->columns.as<int>(), nullptr, c.minor, c.count);
  }

private:
  template <class T> void copy_values(const T* from, T* to, int count) {
    const Scalar<T> alpha = call_.scalar<T>(alpha_), beta = call_.scalar<T>(beta_);
    call_.launch_each(combine<T>, count, from, {1, 0}, to, {1, 0}, count, 1, alpha.value, alpha.at,
                      beta.value, beta.at);
  }

  template <class T> cusparseSpGEMMDescr::Result sum_products() {
    const int products = products_;
    int* const rows = call_.scratch<int>(products);
    int* const columns = call_.scratch<int>(products + 1L);
    T* const values = call_.scratch<T>(products);
    call_.launch_each(expand_products<T>, products, starts_, a_.count, a_places_.rows,
                      a_places_.columns, a_.as<T>(), b_rows_.offsets, b_rows_.columns,
                      values_in<T>(call_, b_rows_, b_), products, rows, columns, values);
    const SortedPlaces sorted = sort_places(call_, {rows, columns}, products, a_.rows, b_.columns);

    // The unsorted places are done with, so their memory serves again.
    int* const places = columns;
    call_.launch_each(mark_runs, products, sorted.rows, sorted.columns, products, places);
    scan(call_, places, products);
    const int sums = total_of(call_, places, products);
    cusparseSpGEMMDescr::Result result = {a_.rows,
                                          sums,
                                          a_.type,
                                          DeviceMemory((a_.rows + 1L) * sizeof(int)),
                                          DeviceMemory((sums + 1L) * sizeof(int)),
                                          DeviceMemory((sums + 1L) * sizeof(T))};
    call_.launch_each(sum_runs<T>, products, sorted.rows, sorted.columns, sorted.order, values,
                      places, products, rows, result.columns.as<int>(), result.values.as<T>());
    call_.launch_each(compress_lines, a_.rows + 1L, rows, {}, sums, result.offsets.as<int>(), {},
                      a_.rows);
    return result;
  }

  Call& call_;
  cusparseContext& handle_;
  const Sparse a_, b_;
  cusparseSpMatDescr& c_;
  cusparseSpGEMMDescr& state_;
  const void *alpha_, *beta_;
  Places a_places_{};
  Rows b_rows_{};
  int* starts_ = nullptr;
  int products_ = 0;
};

// Without columns, `c` gets the lengths of its rows in place of offsets.
template <class T>
void add_matrices(Call& call, Scalar<T> alpha, const Sparse& a, Scalar<T> beta, const Sparse& b,
                  const Sparse& c) {
  const Rows a_rows = rows_of(call, a), b_rows = rows_of(call, b);
  call.launch_each(add_rows<T>, c.rows, a_rows.offsets, a_rows.columns, a.as<T>(), b_rows.offsets,
                   b_rows.columns, b.as<T>(), c.rows, c.major.data, c.minor.data, c.as<T>(),
                   c.major.coding, alpha.value, alpha.at, beta.value, beta.at);
}

void add_values(Call& call, const void* alpha, const Sparse& a, const void* beta, const Sparse& b,
                const Sparse& c) {
  a.check_arrays(call);
  b.check_arrays(call);
  const long least = long{a.count} + b.count;
  call.needs(c.major.data, least);
  call.needs(c.minor.data, least);
  call.needs(c.values, least);
  with_number(a.type, [&]<class T>(T) {
    const Scalar<T> first = call.scalar<T>(alpha), second = call.scalar<T>(beta);
    if (least != 0) add_matrices(call, first, a, second, b, c);
  });
}

} // namespace
} // namespace cuport::sparse

using namespace cuport::sparse;

#define SPARSE_PRODUCT                                                                             \
  SparseProduct(call, handle, op_a, op_b, alpha, a, b, beta, c, type, algorithm, state)

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* state) {
  return create(__func__, state);
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t state) { return destroy(state); }

cusparseStatus_t cusparseSpGEMM_workEstimation(CUPORT_SPGEMM, size_t* bytes, void* buffer) {
  if (!buffer)
    return rehearse(__func__, handle, bytes, [&](Call& call) { SPARSE_PRODUCT.rehearse_once(); });
  return run(__func__, handle, [&](Call& call) { SPARSE_PRODUCT.count(); });
}

cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t state, int64_t* products) {
  return checked(__func__, [&] { output(products) = given(state).products; });
}

cusparseStatus_t cusparseSpGEMM_estimateMemory(CUPORT_SPGEMM, float /*fraction*/, size_t* bytes,
                                               void* buffer, size_t* compute_bytes) {
  return rehearse(__func__, handle, buffer ? compute_bytes : bytes,
                  [&](Call& call) { SPARSE_PRODUCT; });
}

cusparseStatus_t cusparseSpGEMM_compute(CUPORT_SPGEMM, size_t* bytes, void* buffer) {
  if (!buffer) return rehearse(__func__, handle, bytes, [&](Call& call) { SPARSE_PRODUCT; });
  return run(__func__, handle, [&](Call& call) { SPARSE_PRODUCT.compute(); });
}

cusparseStatus_t cusparseSpGEMM_copy(CUPORT_SPGEMM) {
  return run(__func__, handle, [&](Call& call) { SPARSE_PRODUCT.copy(); });
}

cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n, cusparseMatDescr_t a,
                                      int a_count, const int* a_offsets, const int* a_columns,
                                      cusparseMatDescr_t b, int b_count, const int* b_offsets,
                                      const int* b_columns, cusparseMatDescr_t c, int* c_offsets,
                                      int* c_count, void* /*buffer*/) {
  return run(__func__, handle, [&](Call& call) {
    const auto pattern = [&](cusparseMatDescr_t each, int count, const int* offsets,
                             const int* columns) {
      call.needs(offsets, count);
      call.needs(columns, count);
      return csr_of(m, n, count, offsets, columns, nullptr, base_of(each), CUDA_R_32F);
    };
    const Sparse first = pattern(a, a_count, a_offsets, a_columns);
    const Sparse second = pattern(b, b_count, b_offsets, b_columns);
    const Indices offsets = {c_offsets, {base_of(c)}};
    call.needs(c_offsets, 1);
    int* const lengths = call.scratch<int>(m + 1L);
    add_matrices<float>(call, {}, first, {}, second, {.rows = m, .major = {lengths}});
    scan(call, lengths, m);
    store(call, lengths, nullptr, offsets, m + 1L);
    if (c_count) call.deliver(c_count, lengths + m);
  });
}

#define ADD_VALUES(type)                                                                           \
  [&](Call& call) {                                                                                \
    add_values(call, alpha,                                                                        \
               csr_of(m, n, a_count, a_offsets, a_columns, a_values, base_of(a), type), beta,      \
               csr_of(m, n, b_count, b_offsets, b_columns, b_values, base_of(b), type),            \
               csr_of(m, n, 0, c_offsets, c_columns, c_values, base_of(c), type));                 \
  }
#define GEAM(P, T, type)                                                                           \
  cusparseStatus_t cusparse##P##csrgeam2_bufferSizeExt(CUPORT_GEAM(T), const T* /*c_values*/,      \
                                                       const int* /*c_offsets*/,                   \
                                                       const int* /*c_columns*/, size_t* bytes) {  \
    /* Programs pass these before they have set them. */                                           \
    const T* const c_values = nullptr;                                                             \
    const int *c_offsets = nullptr, *c_columns = nullptr;                                          \
    return rehearse(__func__, handle, bytes, ADD_VALUES(type));                                    \
  }                                                                                                \
  cusparseStatus_t cusparse##P##csrgeam2(CUPORT_GEAM(T), T* c_values, int* c_offsets,              \
                                         int* c_columns, void* /*buffer*/) {                       \
    return run(__func__, handle, ADD_VALUES(type));                                                \
  }
CUPORT_SPARSE_EACH_TYPE(GEAM)
