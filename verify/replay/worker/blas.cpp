#include "verify/replay/worker/blas.h"

#include "libraries/entry.h"
#include "verify/replay/worker/memory.h"

#include <cuport/lt_api.h>
#include <cuport/tools/fft_call.h>

#include <map>

namespace cuport::replay {
namespace {

void expect_success(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw CallFailed(Outcome::Refused,
                     std::string("cuport's cuBLAS gave ") + cublasGetStatusName(status));
}

} // namespace

void call_routine(const Run& run, const void* const* arguments) {
  if (libraries::find_routine(run.routine)->operation == "fft") {
    if (const int status = fft::replay(fft::Call::from(arguments)))
      throw CallFailed(Outcome::Refused, "cuport's cuFFT gave status " + std::to_string(status));
    return;
  }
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

} // namespace cuport::replay
