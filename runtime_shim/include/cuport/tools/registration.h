// The calls with which stubs register and launch. No program's source names them.
#pragma once

#include <driver_types.h>

namespace cuport {
namespace api {

// What __cudaRegisterFatBinary is given.
struct ImageWrapper {
  int magic, version;
  const void* image; // A serialised module.
  const void* unused;
};

} // namespace api
} // namespace cuport

// An instance of a kernel template: its template's label and its key, and its name in the module.
struct __cuportInstance {
  const char *key, *symbol;
  size_t argument_bytes; // What the kernel expects, or 0 if the compilers cannot disagree on it.
};

extern "C" {

void** __cudaRegisterFatBinary(void* wrapper);
void __cudaRegisterFatBinaryEnd(void** unit);
void __cudaUnregisterFatBinary(void** unit);

// `name` is that of the stub's __cuport::Name, as the host compiler mangles it. A null key ends
// `instances`.
void __cuportRegisterInstance(void** unit, const void* stub, const char* label, const char* name,
                              bool is_clang, size_t argument_bytes,
                              const __cuportInstance* instances);
void __cudaRegisterFunction(void** unit, const void* stub, const char*, const char* symbol);
void __cudaRegisterVar(void** unit, const void* shadow, const char*, const char* symbol);
void __cudaRegisterTexture(void** unit, const void* shadow, const char*, const char* symbol);
void __cudaRegisterSurface(void** unit, const void* shadow, const char*, const char* symbol);

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream);
}
