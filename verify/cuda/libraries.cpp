#include "verify/cuda/libraries.h"

#include "support/environment.h"
#include "support/shared_library.h"
#include "verify/cuda/injection.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

namespace cuport::cuda {
namespace {

using support::SharedLibrary;

SharedLibrary load(const std::string& path) {
  const SharedLibrary library(path, RTLD_LAZY);
  if (!library) throw std::runtime_error("cannot load " + SharedLibrary::last_error());
  return library;
}

void* find(const SharedLibrary& library, const char* name, const char* owner) {
  if (void* address = library.find(name)) return address;
  throw std::runtime_error(owner + std::string(" has no '") + name +
                           "'; cuport needs CUDA 12.4 or later");
}

// RTLD_NEXT does not see a library that came with a plug-in.
SharedLibrary loaded_library(const char* name) {
  const auto look = [](dl_phdr_info* object, std::size_t, void* sought) {
    const char*& path = *static_cast<const char**>(sought);
    if (!std::strstr(object->dlpi_name, path)) return 0;
    path = object->dlpi_name;
    return 1;
  };
  if (!dl_iterate_phdr(look, static_cast<void*>(&name))) return {};
  return SharedLibrary(name, RTLD_LAZY | RTLD_NOLOAD);
}

} // namespace

void* real_routine(const char* symbol) {
  if (void* address = SharedLibrary::next().find(symbol)) return address;
  for (const char* name :
       {"libcublas.so", "libcublasLt.so", "libcufft.so", "libcusolver.so", "libcusparse.so"})
    if (void* address = loaded_library(name).find(symbol)) return address;
  std::fprintf(stderr, "cuport: the program calls '%s', but has not loaded its library\n", symbol);
  std::abort();
}

void* driver_symbol(const char* name) {
  static const SharedLibrary library = load("libcuda.so.1");
  return find(library, name, "NVIDIA's driver");
}

void* cupti_symbol(const char* name) {
  const std::string chosen = support::variable(kCuptiVariable);
  static const SharedLibrary library = load(chosen.empty() ? "libcupti.so" : chosen);
  return find(library, name, "CUPTI");
}

std::string object_name_at(const void* address) {
  Dl_info info = {};
  if (!dladdr(address, &info) || !info.dli_fname) return {};
  const std::string path = info.dli_fname;
  return path.substr(path.rfind('/') + 1);
}

std::string vendor_library_at(const void* address) {
  const std::string name = object_name_at(address);
  for (const char* prefix : {"libcublas", "libcudnn", "libcufft", "libcurand", "libcusolver",
                             "libcusparse", "libcutensor", "libnccl", "libnpp", "libnvjpeg"})
    if (name.starts_with(prefix)) return name.substr(0, name.find('.'));
  return {};
}

std::string vendor_library_on_stack() {
  std::array<void*, 64> frames = {};
  for (int i = backtrace(frames.data(), frames.size()); i-- > 0;)
    if (std::string name = vendor_library_at(frames[i]); !name.empty()) return name;
  return {};
}

} // namespace cuport::cuda
