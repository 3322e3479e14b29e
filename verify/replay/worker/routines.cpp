#include "verify/replay/worker/routines.h"

#include "libraries/entry.h"
#include "libraries/recorded_calls.h"
#include "verify/replay/worker/memory.h"
#include "verify/replay/worker/sparse.h"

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
  static cusolverDnHandle_t handle = nullptr;
  if (handle == nullptr) expect_success("cuSOLVER", cusolverDnCreate(&handle));
  expect_success("cuSOLVER", callers.at(run.routine)(handle, arguments));
}

void call_sparse_solver(const libraries::Routine& routine, libraries::Arguments arguments) {
  static const std::map<std::string_view,
                        cusolverStatus_t (*)(cusolverSpHandle_t, libraries::Arguments)>
      callers = {CUPORT_SPARSE_SOLVER_ROUTINES(CALLER, CUPORT_PARAMETER)};
#undef CALLER
  static cusolverSpHandle_t handle = nullptr;
  static cusparseMatDescr_t descriptor = nullptr;
  if (handle == nullptr) expect_success("cuSOLVER", cusolverSpCreate(&handle));
  if (descriptor == nullptr) expect_success("cuSPARSE", cusparseCreateMatDescr(&descriptor));
  std::vector<const void*> given(arguments, arguments + routine.operands.size());
  const void*& base = given[routine.index_of("base")];
  const bool starts_at_one = libraries::value_at<std::uintptr_t>(base) != 0;
  expect_success("cuSPARSE",
                 cusparseSetMatIndexBase(descriptor, starts_at_one ? CUSPARSE_INDEX_BASE_ONE
                                                                   : CUSPARSE_INDEX_BASE_ZERO));
  base = static_cast<const void*>(&descriptor);
  expect_success("cuSOLVER", callers.at(routine.symbol)(handle, given.data()));
}

} // namespace

void call_routine(const Run& run, const void* const* arguments) {
  const libraries::Routine& routine = *libraries::find_routine(run.routine);
  if (routine.operation == "fft")
    expect_success("cuFFT", fft::replay(fft::Call::from(arguments)));
  else if (routine.operation == "sparse")
    expect_success("cuSPARSE", call_sparse(routine, arguments, run.blas.scalars_on_device));
  else if (routine.operation == "solver")
    call_solver(run, arguments);
  else if (routine.operation == "sparse_solver")
    call_sparse_solver(routine, arguments);
  else
    call_blas(run, arguments);
}

} // namespace cuport::replay
