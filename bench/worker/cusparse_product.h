// cuSPARSE's SpMV for either side. Before it includes this, a side defines
// CUPORT_CUSPARSE(function) as the way to reach its own library.
#pragma once

#include "bench/workloads/libraries.h"
#include "bench/workloads/workload.h"

#include <cusparse.h>

#include <memory>

namespace cuport::bench {

class CusparseProduct {
public:
  // As a solver would, it leaves to the library all that can be done once for a matrix.
  static std::function<void()> prepare(const SparseOperands& the) {
    const auto product = std::make_shared<CusparseProduct>();
    product->describe(the);
    std::size_t bytes = 0;
    product->call(CUPORT_CUSPARSE(cusparseSpMV_bufferSize), &bytes);
    if (cudaMalloc(&product->buffer_, bytes + 1) != cudaSuccess)
      throw Unfit("cuSPARSE's buffer does not fit in memory");
    product->call(CUPORT_CUSPARSE(cusparseSpMV_preprocess), product->buffer_);
    return [product] { product->call(CUPORT_CUSPARSE(cusparseSpMV), product->buffer_); };
  }

  CusparseProduct() { check(CUPORT_CUSPARSE(cusparseCreate)(&handle_)); }
  CusparseProduct(const CusparseProduct&) = delete;
  CusparseProduct& operator=(const CusparseProduct&) = delete;
  ~CusparseProduct() {
    if (a_) CUPORT_CUSPARSE(cusparseDestroySpMat)(a_);
    for (const cusparseDnVecDescr_t vector : {x_, y_})
      if (vector) CUPORT_CUSPARSE(cusparseDestroyDnVec)(vector);
    CUPORT_CUSPARSE(cusparseDestroy)(handle_);
    cudaFree(buffer_);
  }

private:
  static void check(cusparseStatus_t status) {
    if (status == CUSPARSE_STATUS_ALLOC_FAILED) throw Unfit("cuSPARSE does not fit in memory");
    if (status != CUSPARSE_STATUS_SUCCESS)
      throw std::runtime_error("cuSPARSE failed with status " + std::to_string(status));
  }

  void describe(const SparseOperands& the) {
    check(CUPORT_CUSPARSE(cusparseCreateCsr)(
        &a_, the.rows, the.columns, the.entries, the.starts, the.indices, the.values,
        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    check(CUPORT_CUSPARSE(cusparseCreateDnVec)(&x_, the.columns, the.x, CUDA_R_32F));
    check(CUPORT_CUSPARSE(cusparseCreateDnVec)(&y_, the.rows, the.y, CUDA_R_32F));
  }

  template <class Routine, class Last> void call(Routine routine, Last last) const {
    const float one = 1, zero = 0;
    check(routine(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, x_, &zero, y_, CUDA_R_32F,
                  CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t a_ = nullptr;
  cusparseDnVecDescr_t x_ = nullptr, y_ = nullptr;
  void* buffer_ = nullptr;
};

} // namespace cuport::bench
