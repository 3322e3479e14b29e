// cuBLAS's routines, which the loader finds here first because the recorder is preloaded. Each is
// recorded and passed on. A cuBLAS that is linked statically goes by unseen, but for its kernels.
#include "libraries/entry.h"
#include "libraries/lt_matmul.h"
#include "verify/cuda/libraries.h"
#include "verify/cuda/routines.h"

namespace cuport::cuda {
namespace {

std::optional<recording::BlasState> state_of(cublasHandle_t handle) {
  cublasPointerMode_t pointers = {};
  cublasMath_t math = {};
  if (CUPORT_IMPORT(real_routine, cublasGetPointerMode_v2)(handle, &pointers) ||
      CUPORT_IMPORT(real_routine, cublasGetMathMode)(handle, &math))
    return std::nullopt;
  return recording::BlasState{pointers == CUBLAS_POINTER_MODE_DEVICE, math};
}

using Call = cublasStatus_t (*)(void* function, cublasHandle_t, libraries::Arguments);

template <class Type>
cublasStatus_t call_as(void* function, cublasHandle_t handle, libraries::Arguments arguments) {
  return libraries::call_unpacked<Type>(reinterpret_cast<Type*>(function), handle, arguments);
}

struct PassOn {
  cublasStatus_t operator()(cublasHandle_t handle, libraries::Arguments arguments) const {
    return static_cast<cublasStatus_t>(watch_routine(
        *routine, arguments, [&] { return state_of(handle); },
        [&] { return call(function, handle, arguments); }));
  }

  const libraries::Routine* routine;
  void* function;
  Call call;
};

} // namespace
} // namespace cuport::cuda

#define PASS_ON(name, suffix, operation, ...)                                                      \
  CUPORT_DEFINE_ROUTINE(cublasStatus_t, name##suffix, (cublasHandle_t __VA_ARGS__), [] {           \
    using namespace cuport;                                                                        \
    static const cuda::PassOn pass_on = {                                                          \
        libraries::find_routine(#name #suffix), cuda::real_routine(#name #suffix),                 \
        cuda::call_as<cublasStatus_t(cublasHandle_t __VA_ARGS__)>};                                \
    return pass_on;                                                                                \
  }())
CUPORT_BLAS_ROUTINES(PASS_ON, CUPORT_PARAMETER)

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t layout_a,
                              const void* b, cublasLtMatrixLayout_t layout_b, const void* beta,
                              const void* c, cublasLtMatrixLayout_t layout_c, void* d,
                              cublasLtMatrixLayout_t layout_d,
                              const cublasLtMatmulAlgo_t* algorithm, void* workspace,
                              size_t workspace_bytes, cudaStream_t stream) {
  using namespace cuport;
  const auto pass_on = [&] {
    return CUPORT_IMPORT(cuda::real_routine, cublasLtMatmul)(
        handle, operation, alpha, a, layout_a, b, layout_b, beta, c, layout_c, d, layout_d,
        algorithm, workspace, workspace_bytes, stream);
  };
  libraries::FlatMatmul flat;
  try {
    flat = libraries::flatten({CUPORT_IMPORT(cuda::real_routine, cublasLtMatmulDescGetAttribute),
                               CUPORT_IMPORT(cuda::real_routine, cublasLtMatrixLayoutGetAttribute)},
                              {operation, layout_a, layout_b, layout_c, layout_d}, alpha, a, b,
                              beta, c, d);
  } catch (const libraries::LtRefusal&) {
    return pass_on(); // Its kernels are then seen as ones that the port does not have.
  }
  return static_cast<cublasStatus_t>(cuda::watch_routine(
      *libraries::find_routine("cublasLtMatmul_flat"), flat.arguments().data(),
      [&] { return recording::BlasState{flat.scalars_on_device}; }, pass_on));
}
