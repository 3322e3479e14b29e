// The sum of two sparse matrices: csrgeam2.
#include "libraries/sparse/arrange.h"

namespace cuport::sparse {
namespace {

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
