// cuBLAS's routines, which the loader finds here first because the recorder is preloaded. Each is
// recorded and passed on. A cuBLAS that is linked statically goes by unseen, but for its kernels.
#include "libraries/entry.h"
#include "support/shared_library.h"
#include "verify/cuda/routines.h"

#include <cublas_api.h>
#include <link.h>

#include <cstdio>
#include <cstdlib>

namespace cuport::cuda {
namespace {

// RTLD_NEXT does not see a cuBLAS that came with a plug-in.
support::SharedLibrary loaded_cublas() {
  const char* path = nullptr;
  const auto look = [](dl_phdr_info* object, std::size_t, void* found) {
    if (!std::strstr(object->dlpi_name, "libcublas.so")) return 0;
    *static_cast<const char**>(found) = object->dlpi_name;
    return 1;
  };
  dl_iterate_phdr(look, static_cast<void*>(&path));
  return path ? support::SharedLibrary(path, RTLD_LAZY | RTLD_NOLOAD) : support::SharedLibrary();
}

void* real(const char* symbol) {
  if (void* address = support::SharedLibrary::next().find(symbol)) return address;
  if (void* address = loaded_cublas().find(symbol)) return address;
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
