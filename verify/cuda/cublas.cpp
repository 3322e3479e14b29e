// cuBLAS's routines, which the loader finds here first because the recorder is preloaded. Each is
// recorded and passed on. A cuBLAS that is linked statically goes by unseen, but for its kernels.
#include "verify/cuda/routines.h"
#include "verify/recording/blas_entries.h"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>

namespace cuport::cuda {
namespace {

// RTLD_NEXT does not see a cuBLAS that came with a plug-in.
void* loaded_cublas() {
  const char* path = nullptr;
  const auto look = [](dl_phdr_info* object, std::size_t, void* found) {
    if (!std::strstr(object->dlpi_name, "libcublas.so")) return 0;
    *static_cast<const char**>(found) = object->dlpi_name;
    return 1;
  };
  dl_iterate_phdr(look, static_cast<void*>(&path));
  return path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

template <class Function> Function* real(const char* symbol) {
  void* address = dlsym(RTLD_NEXT, symbol);
  if (void* library = address ? nullptr : loaded_cublas()) address = dlsym(library, symbol);
  if (address) return reinterpret_cast<Function*>(address);
  std::fprintf(stderr, "cuport: the program calls '%s', but has loaded no cuBLAS\n", symbol);
  std::abort();
}

std::optional<recording::BlasState> state_of(cublasHandle_t handle) {
  static const auto get_pointers =
      real<decltype(cublasGetPointerMode_v2)>("cublasGetPointerMode_v2");
  static const auto get_math = real<decltype(cublasGetMathMode)>("cublasGetMathMode");
  cublasPointerMode_t pointers = {};
  cublasMath_t math = {};
  if (get_pointers(handle, &pointers) || get_math(handle, &math)) return std::nullopt;
  return recording::BlasState{pointers == CUBLAS_POINTER_MODE_DEVICE, math};
}

using AnyFunction = void();
using Call = cublasStatus_t (*)(AnyFunction*, cublasHandle_t, const void* const*);

cublasStatus_t pass_on(const recording::BlasRoutine& routine, cublasHandle_t handle,
                       const void* const* arguments, Call call) {
  AnyFunction* function = real<AnyFunction>(routine.symbol.c_str());
  return static_cast<cublasStatus_t>(watch_routine(
      routine, arguments, [&] { return state_of(handle); },
      [&] { return call(function, handle, arguments); }));
}

template <class Signature>
cublasStatus_t pass_on(const recording::BlasRoutine& routine, cublasHandle_t handle,
                       const void* const* arguments) {
  return pass_on(routine, handle, arguments, [](AnyFunction* function, auto... rest) {
    return Signature::call(reinterpret_cast<typename Signature::Function*>(function), rest...);
  });
}

} // namespace
} // namespace cuport::cuda

#define CUPORT_BLAS_ROUTINE(symbol, parameters)                                                    \
  CUPORT_BLAS_DEFINE(symbol, parameters, cuport::cuda::pass_on<SignatureOf##symbol>)
CUPORT_BLAS_ROUTINES
