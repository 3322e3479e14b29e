#include "runtime_shim/blas/clblast.h"

#include "runtime_shim/core/timing.h"

#include <dlfcn.h>

namespace cuport::blas {
namespace {

constexpr const char* kLibrary = "libclblast.so.1";

void* library() {
  static void* const loaded = [] {
    timing::watch_other_libraries();
    return dlopen(kLibrary, RTLD_NOW | RTLD_LOCAL);
  }();
  return loaded;
}

} // namespace

bool has_clblast() { return library() != nullptr; }

void* clblast_symbol(const char* name) {
  void* address = library() ? dlsym(library(), name) : nullptr;
  if (address) return address;
  throw runtime::Error(cudaErrorNotSupported, std::string("cannot load ") + name + " from " +
                                                  kLibrary +
                                                  "; install CLBlast (on Debian, libclblast1)");
}

void check_clblast(CLBlastStatusCode status, const char* name) {
  if (status == CLBlastSuccess) return;
  if (status == CLBlastTempBufferAllocFailure || status == CLBlastOpenCLOutOfHostMemory)
    throw runtime::Error(cudaErrorMemoryAllocation);
  throw runtime::Error(cudaErrorLaunchFailure,
                       std::string(name) + " failed with status " + std::to_string(status));
}

void clear_clblast_cache() {
  if (!has_clblast()) return;
  reinterpret_cast<decltype(&CLBlastClearCache)>(clblast_symbol("CLBlastClearCache"))();
}

} // namespace cuport::blas
