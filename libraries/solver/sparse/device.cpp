#include "libraries/solver/sparse/device.h"

#include <cusolver_common.h>

namespace cuport::solver {
namespace {

void check_sparse(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    check_cuda(status == CUSPARSE_STATUS_ALLOC_FAILED ? cudaErrorMemoryAllocation
                                                      : cudaErrorUnknown);
}

} // namespace

SparseSession::SparseSession() {
  cusparseHandle_t made = nullptr;
  if (cusparseCreate(&made) != CUSPARSE_STATUS_SUCCESS)
    throw Refusal{CUSOLVER_STATUS_NOT_INITIALIZED};
  sparse.reset(made);
}

void Collector::operator()(Work& work, cudaDataType type, const void* from, void* to,
                           std::complex<double> shift) const {
  with_number(type, [&]<class T>(T) {
    work.launch_each(collect<T>, count_, static_cast<const T*>(from), sources_.as<Source>(),
                     narrowed<T>(shift), static_cast<T*>(to), count_);
  });
}

TriangularSolver::TriangularSolver(SparseWork& work, const Indices& offsets,
                                   const int* device_offsets, const int* columns, void* values,
                                   cudaDataType type, cusparseOperation_t operation, bool is_unit)
    : size_(counted(offsets.size() - 1)), values_(values), type_(type), operation_(operation),
      matrix_(nullptr, [](cusparseSpMatDescr_t it) { return cusparseDestroySpMat(it); }),
      analysis_(nullptr, cusparseSpSV_destroyDescr) {
  cusparseSpMatDescr_t matrix = nullptr;
  check_sparse(cusparseCreateCsr(&matrix, size_, size_, offsets.back(),
                                 const_cast<int*>(device_offsets), const_cast<int*>(columns),
                                 values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_BASE_ZERO, type));
  matrix_.reset(matrix);
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_UPPER;
  cusparseDiagType_t diagonal = is_unit ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
  check_sparse(cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  check_sparse(
      cusparseSpMatSetAttribute(matrix, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  cusparseSpSVDescr_t analysis = nullptr;
  check_sparse(cusparseSpSV_createDescr(&analysis));
  analysis_.reset(analysis);
  // Neither stage touches the vector or the buffer.
  std::size_t bytes = 0;
  call(work, values, [&](auto... all) { return cusparseSpSV_bufferSize(all..., &bytes); });
  call(work, values, [&](auto... all) { return cusparseSpSV_analysis(all..., values); });
}

template <class Routine>
void TriangularSolver::call(SparseWork& work, void* x, const Routine& routine) const {
  cusparseDnVecDescr_t vector = nullptr;
  check_sparse(cusparseCreateDnVec(&vector, size_, x, type_));
  cusparseStatus_t status = CUSPARSE_STATUS_SUCCESS;
  with_number(type_, [&]<class T>(T) {
    const T one{1};
    status = routine(work.sparse, operation_, static_cast<const void*>(&one), matrix_.get(), vector,
                     vector, type_, CUSPARSE_SPSV_ALG_DEFAULT, analysis_.get());
  });
  cusparseDestroyDnVec(vector);
  check_sparse(status);
}

void TriangularSolver::take_values(SparseWork& work) const {
  check_sparse(cusparseSpSV_updateMatrix(work.sparse, analysis_.get(), values_,
                                         CUSPARSE_SPSV_UPDATE_GENERAL));
}

void TriangularSolver::solve(SparseWork& work, void* x) const { call(work, x, cusparseSpSV_solve); }

} // namespace cuport::solver
