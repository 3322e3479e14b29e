// cuSPARSE's products, recorded and passed on as cublas.cpp does cuBLAS's. A call that its row
// cannot describe is only passed on, and its kernels are then seen as ones that the port lacks.
#include "libraries/recorded_calls.h"
#include "verify/cuda/libraries.h"
#include "verify/cuda/routines.h"

#define REAL(function) CUPORT_IMPORT(cuport::cuda::real_routine, function)

namespace cuport::cuda {
namespace {

using libraries::FlatProduct;

struct DenseFields {
  std::int64_t &rows, &columns, &leading;
  cusparseOrder_t& order;
  const void*& values;
};

// Each is false for a batch, or for values of another type than the arithmetic's.
bool describe(cusparseConstDnVecDescr_t x, cudaDataType wanted, const DenseFields& to) {
  cudaDataType type = {};
  if (REAL(cusparseConstDnVecGet)(x, &to.rows, &to.values, &type)) return false;
  to.columns = 1;
  to.leading = to.rows;
  to.order = CUSPARSE_ORDER_COL;
  return type == wanted;
}

bool describe(cusparseConstDnMatDescr_t x, cudaDataType wanted, const DenseFields& to) {
  cudaDataType type = {};
  int batches = 0;
  std::int64_t stride = 0;
  return !REAL(cusparseConstDnMatGet)(x, &to.rows, &to.columns, &to.leading, &to.values, &type,
                                      &to.order) &&
         !REAL(cusparseDnMatGetStridedBatch)(x, &batches, &stride) && batches <= 1 &&
         type == wanted;
}

bool describe(cusparseConstSpMatDescr_t a, FlatProduct& to) {
  int batches = 0;
  if (REAL(cusparseSpMatGetFormat)(a, &to.format) ||
      REAL(cusparseSpMatGetStridedBatch)(a, &batches) || batches > 1)
    return false;
  cudaDataType type = {};
  const void *major = nullptr, *minor = nullptr;
  if (to.format == CUSPARSE_FORMAT_COO) {
    if (REAL(cusparseConstCooGet)(a, &to.rows, &to.columns, &to.count, &major, &minor, &to.values,
                                  &to.major_type, &to.base, &type))
      return false;
  } else if (to.format == CUSPARSE_FORMAT_CSR || to.format == CUSPARSE_FORMAT_CSC) {
    const auto get =
        to.format == CUSPARSE_FORMAT_CSR ? REAL(cusparseConstCsrGet) : REAL(cusparseConstCscGet);
    if (get(a, &to.rows, &to.columns, &to.count, &major, &minor, &to.values, &to.major_type,
            &to.minor_type, &to.base, &type))
      return false;
  }
  to.major = static_cast<const int*>(major);
  to.minor = static_cast<const int*>(minor);
  return major && type == to.type;
}

template <class Dense>
cusparseStatus_t watch_product(const char* symbol, cusparseHandle_t handle, FlatProduct flat,
                               cusparseConstSpMatDescr_t sparse, Dense first, Dense second,
                               const std::function<int()>& call) {
#define FIELDS(x) {flat.x##_rows, flat.x##_columns, flat.x##_leading, flat.x##_order, flat.x}
  cusparsePointerMode_t mode = {};
  if (!sparse || !first || !second || REAL(cusparseGetPointerMode)(handle, &mode) ||
      !describe(sparse, flat) || !describe(first, flat.type, FIELDS(first)) ||
      !describe(second, flat.type, FIELDS(second)))
    return static_cast<cusparseStatus_t>(call());
#undef FIELDS
  return static_cast<cusparseStatus_t>(watch_routine(
      *libraries::find_routine(symbol), flat.addresses().data(),
      [&] { return recording::BlasState{mode == CUSPARSE_POINTER_MODE_DEVICE}; }, call));
}

} // namespace
} // namespace cuport::cuda

cusparseStatus_t cusparseSpMV(CUPORT_SPMV, void* buffer) {
  return cuport::cuda::watch_product<cusparseConstDnVecDescr_t>(
      __func__, handle, {op_a, {}, type, algorithm, alpha, beta}, a, x, y, [&] {
        return REAL(cusparseSpMV)(handle, op_a, alpha, a, x, beta, y, type, algorithm, buffer);
      });
}

cusparseStatus_t cusparseSpMM(CUPORT_SPMM, void* buffer) {
  return cuport::cuda::watch_product<cusparseConstDnMatDescr_t>(
      __func__, handle, {op_a, op_b, type, algorithm, alpha, beta}, a, b, c, [&] {
        return REAL(cusparseSpMM)(handle, op_a, op_b, alpha, a, b, beta, c, type, algorithm,
                                  buffer);
      });
}

cusparseStatus_t cusparseSDDMM(CUPORT_SDDMM, void* buffer) {
  return cuport::cuda::watch_product(__func__, handle, {op_a, op_b, type, algorithm, alpha, beta},
                                     c, a, b, [&] {
                                       return REAL(cusparseSDDMM)(handle, op_a, op_b, alpha, a, b,
                                                                  beta, c, type, algorithm, buffer);
                                     });
}

#undef REAL
