// The calls that Clang generates in host code. No program's source names them.
#pragma once

#include <driver_types.h>

namespace cuport::api {

// What __cudaRegisterFatBinary is given.
struct ImageWrapper {
  int magic, version;
  const void* image; // A serialised module.
  const void* unused;
};

} // namespace cuport::api

extern "C" {

void** __cudaRegisterFatBinary(void* wrapper);
void __cudaRegisterFatBinaryEnd(void** unit);
void __cudaUnregisterFatBinary(void** unit);

// Clang passes further arguments, which repeat what the module says.
void __cudaRegisterFunction(void** unit, const void* stub, const char*, const char* symbol);
void __cudaRegisterVar(void** unit, const void* shadow, const char*, const char* symbol);
void __cudaRegisterTexture(void** unit, const void* shadow, const char*, const char* symbol);
void __cudaRegisterSurface(void** unit, const void* shadow, const char*, const char* symbol);

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream);
}
