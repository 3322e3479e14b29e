// NVIDIA's driver and CUPTI, as an injected library reaches them. Neither is linked, so that one
// build loads beside any release of them. Needs none of their headers.
#pragma once

#include "support/forward.h"

#include <string>

namespace cuport::cuda {

// Both throw std::runtime_error, with the name of what is missing.
void* driver_symbol(const char* name);
void* cupti_symbol(const char* name);

// The routine of NVIDIA's that one of ours stands before. Stops the program if there is none.
void* real_routine(const char* symbol);

// The base name of the program or library that holds this address, or empty.
std::string object_name_at(const void* address);

// "libcufft", if the address lies in one of NVIDIA's libraries that launch kernels.
std::string vendor_library_at(const void* address);
// "libcufft", if this thread is inside one of NVIDIA's libraries that launch kernels.
std::string vendor_library_on_stack();

} // namespace cuport::cuda

// The function of that name, with its type. The name is expanded first, since the headers choose a
// function's version with a macro: CUPORT_DRIVER(cuMemAlloc) is cuMemAlloc_v2.
#define CUPORT_DRIVER(function) CUPORT_IMPORT(cuport::cuda::driver_symbol, function)
#define CUPORT_CUPTI(function) CUPORT_IMPORT(cuport::cuda::cupti_symbol, function)
