#include "verify/cuda/libraries.h"

#include "support/environment.h"
#include "verify/cuda/injection.h"

#include <dlfcn.h>

#include <stdexcept>

namespace cuport::cuda {
namespace {

void* load(const char* path) {
  void* library = dlopen(path, RTLD_LAZY);
  if (!library) throw std::runtime_error(std::string("cannot load ") + dlerror());
  return library;
}

void* find(void* library, const char* name, const char* owner) {
  if (void* address = dlsym(library, name)) return address;
  throw std::runtime_error(owner + std::string(" has no '") + name +
                           "'; cuport needs CUDA 12.4 or later");
}

} // namespace

void* driver_symbol(const char* name) {
  static void* const library = load("libcuda.so.1");
  return find(library, name, "NVIDIA's driver");
}

void* cupti_symbol(const char* name) {
  const std::string chosen = support::variable(kCuptiVariable);
  static void* const library = load(chosen.empty() ? "libcupti.so" : chosen.c_str());
  return find(library, name, "CUPTI");
}

std::string object_name_at(const void* address) {
  Dl_info info = {};
  if (!dladdr(address, &info) || !info.dli_fname) return {};
  const std::string path = info.dli_fname;
  return path.substr(path.rfind('/') + 1);
}

} // namespace cuport::cuda
