#include "verify/replay/worker/routines.h"

#include "libraries/entry.h"
#include "libraries/recorded_calls.h"
#include "verify/replay/worker/memory.h"

#include <cuport/lt_api.h>
#include <cuport/tools/fft_call.h>

#include <map>

namespace cuport::replay {
namespace {

template <class Status> void expect_success(const char* library, Status status) {
  if (status != 0)
    throw CallFailed(Outcome::Refused,
                     std::string("cuport's ") + library + " gave status " + std::to_string(status));
}

void expect_success(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw CallFailed(Outcome::Refused,
                     std::string("cuport's cuBLAS gave ") + cublasGetStatusName(status));
}

void expect_success(cusparseStatus_t status) { expect_success("cuSPARSE", status); }

void call_blas(const Run& run, libraries::Arguments arguments) {
#define CALLER(name, suffix, operation, ...)                                                       \
  {#name #suffix, libraries::caller<cublasStatus_t(cublasHandle_t __VA_ARGS__), name##suffix>},
  static const std::map<std::string_view, cublasStatus_t (*)(cublasHandle_t, libraries::Arguments)>
      callers = {CUPORT_BLAS_ROUTINES(CALLER, CUPORT_PARAMETER)
                     CUPORT_BLAS_LT(CALLER, CUPORT_PARAMETER)};
#undef CALLER
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) expect_success(cublasCreate_v2(&handle));
  expect_success(cublasSetPointerMode_v2(
      handle, run.blas.scalars_on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST));
  expect_success(cublasSetMathMode(handle, static_cast<cublasMath_t>(run.blas.math_mode % 32)));
  expect_success(callers.at(run.routine)(handle, arguments));
}

void call_solver(const Run& run, libraries::Arguments arguments) {
#define CALLER(name, suffix, operation, ...) {#name, libraries::caller<decltype(name), name>},
  static const std::map<std::string_view,
                        cusolverStatus_t (*)(cusolverDnHandle_t, libraries::Arguments)>
      callers = {CUPORT_SOLVER_ROUTINES(CALLER, CUPORT_PARAMETER)};
#undef CALLER
  static cusolverDnHandle_t handle = nullptr;
  if (handle == nullptr) expect_success("cuSOLVER", cusolverDnCreate(&handle));
  expect_success("cuSOLVER", callers.at(run.routine)(handle, arguments));
}

// The descriptors of a recorded product.
class SparseOperands {
public:
  explicit SparseOperands(const libraries::FlatProduct& the) {
    auto *const major = const_cast<int*>(the.major), *const minor = const_cast<int*>(the.minor);
    void* const values = const_cast<void*>(the.values);
    expect_success(
        the.format == CUSPARSE_FORMAT_COO
            ? cusparseCreateCoo(&sparse, the.rows, the.columns, the.count, major, minor, values,
                                the.major_type, the.base, the.type)
            : (the.format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc)(
                  &sparse, the.rows, the.columns, the.count, major, minor, values, the.major_type,
                  the.minor_type, the.base, the.type));
    owners_.emplace_back(sparse, cusparseDestroySpMat);
  }

  cusparseDnVecDescr_t vector(std::int64_t size, const void* values, cudaDataType type) {
    cusparseDnVecDescr_t made = nullptr;
    expect_success(cusparseCreateDnVec(&made, size, const_cast<void*>(values), type));
    owners_.emplace_back(made, cusparseDestroyDnVec);
    return made;
  }
  cusparseDnMatDescr_t matrix(std::int64_t rows, std::int64_t columns, std::int64_t leading,
                              const void* values, cudaDataType type, cusparseOrder_t order) {
    cusparseDnMatDescr_t made = nullptr;
    expect_success(
        cusparseCreateDnMat(&made, rows, columns, leading, const_cast<void*>(values), type, order));
    owners_.emplace_back(made, cusparseDestroyDnMat);
    return made;
  }

  cusparseSpMatDescr_t sparse = nullptr;

private:
  std::vector<std::shared_ptr<void>> owners_;
};

void call_sparse(const Run& run, const libraries::Routine& routine,
                 libraries::Arguments arguments) {
  libraries::FlatProduct the;
  const std::vector<void*> fields = the.addresses();
  for (std::size_t i = 0; i < fields.size(); ++i)
    std::memcpy(fields[i], arguments[i], routine.operands[i].size);
  static cusparseHandle_t handle = nullptr;
  if (handle == nullptr) expect_success(cusparseCreate(&handle));
  expect_success(cusparseSetPointerMode(handle, run.blas.scalars_on_device
                                                    ? CUSPARSE_POINTER_MODE_DEVICE
                                                    : CUSPARSE_POINTER_MODE_HOST));
  SparseOperands made(the);
  if (run.routine == "cusparseSpMV") {
    return expect_success(cusparseSpMV(handle, the.op_a, the.alpha, made.sparse,
                                       made.vector(the.first_rows, the.first, the.type), the.beta,
                                       made.vector(the.second_rows, the.second, the.type), the.type,
                                       static_cast<cusparseSpMVAlg_t>(the.algorithm), nullptr));
  }
  const auto first = made.matrix(the.first_rows, the.first_columns, the.first_leading, the.first,
                                 the.type, the.first_order);
  const auto second = made.matrix(the.second_rows, the.second_columns, the.second_leading,
                                  the.second, the.type, the.second_order);
  expect_success(run.routine == "cusparseSpMM"
                     ? cusparseSpMM(handle, the.op_a, the.op_b, the.alpha, made.sparse, first,
                                    the.beta, second, the.type,
                                    static_cast<cusparseSpMMAlg_t>(the.algorithm), nullptr)
                     : cusparseSDDMM(handle, the.op_a, the.op_b, the.alpha, first, second, the.beta,
                                     made.sparse, the.type,
                                     static_cast<cusparseSDDMMAlg_t>(the.algorithm), nullptr));
}

} // namespace

void call_routine(const Run& run, const void* const* arguments) {
  const libraries::Routine& routine = *libraries::find_routine(run.routine);
  if (routine.operation == "fft")
    expect_success("cuFFT", fft::replay(fft::Call::from(arguments)));
  else if (routine.operation == "sparse")
    call_sparse(run, routine, arguments);
  else if (routine.operation == "solver")
    call_solver(run, arguments);
  else
    call_blas(run, arguments);
}

} // namespace cuport::replay
