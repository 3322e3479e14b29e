// cuBLAS's routines, which the loader finds here first because the recorder is preloaded. Each is
// recorded and passed on. A cuBLAS that is linked statically goes by unseen, but for its kernels.
#include "libraries/entry.h"
#include "libraries/lt_matmul.h"
#include "support/shared_library.h"
#include "verify/cuda/routines.h"

#include <link.h>

#include <cstdio>
#include <cstdlib>

namespace cuport::cuda {
namespace {

// RTLD_NEXT does not see a cuBLAS that came with a plug-in.
support::SharedLibrary loaded_library(const char* name) {
  const auto look = [](dl_phdr_info* object, std::size_t, void* sought) {
    const char*& path = *static_cast<const char**>(sought);
    if (!std::strstr(object->dlpi_name, path)) return 0;
    path = object->dlpi_name;
    return 1;
  };
  if (!dl_iterate_phdr(look, static_cast<void*>(&name))) return {};
  return support::SharedLibrary(name, RTLD_LAZY | RTLD_NOLOAD);
}

void* real(const char* symbol) {
  if (void* address = support::SharedLibrary::next().find(symbol)) return address;
  for (const char* name : {"libcublas.so", "libcublasLt.so"})
    if (void* address = loaded_library(name).find(symbol)) return address;
  std::fprintf(stderr, "cuport: the program calls '%s', but has loaded no cuBLAS\n", symbol);
  std::abort();
}

std::optional<recording::BlasState> state_of(cublasHandle_t handle) {
  cublasPointerMode_t pointers = {};
  cublasMath_t math = {};
  if (CUPORT_IMPORT(real, cublasGetPointerMode_v2)(handle, &pointers) ||
      CUPORT_IMPORT(real, cublasGetMathMode)(handle, &math))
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
        libraries::find_routine(#name #suffix), cuda::real(#name #suffix),                         \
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
    return CUPORT_IMPORT(cuda::real, cublasLtMatmul)(handle, operation, alpha, a, layout_a, b,
                                                     layout_b, beta, c, layout_c, d, layout_d,
                                                     algorithm, workspace, workspace_bytes, stream);
  };
  libraries::FlatMatmul flat;
  try {
    flat = libraries::flatten({CUPORT_IMPORT(cuda::real, cublasLtMatmulDescGetAttribute),
                               CUPORT_IMPORT(cuda::real, cublasLtMatrixLayoutGetAttribute)},
                              {operation, layout_a, layout_b, layout_c, layout_d}, alpha, a, b,
                              beta, c, d);
  } catch (const libraries::LtRefusal&) {
    return pass_on(); // Its kernels are then seen as ones that the port does not have.
  }
  return static_cast<cublasStatus_t>(cuda::watch_routine(
      *libraries::find_routine("cublasLtMatmul_flat"), flat.arguments().data(),
      [&] { return recording::BlasState{flat.scalars_on_device}; }, pass_on));
}
