// Where nvcc puts the bytes of an argument that holds a lambda, so that a launch recorded under
// real CUDA can be replayed.
//
//   const int n = 4;
//   each<<<1, 32>>>([=] __device__(int i) { if (i < n) p[i] = x; });
//
// Clang's closure is {p, x}, since a constant needs no capture. nvcc's is {n, p, x}. And nvcc ends
// the closure of a __host__ __device__ lambda with a pointer of its own. These rules were found by
// trial with nvcc 13.0.
#pragma once

#include "module/module.h"

namespace clang {
class FunctionDecl;
}

namespace cuport::frontend {

// For those of the kernel's parameters that differ.
std::vector<module::NvccLayout> nvcc_layouts(const clang::FunctionDecl* kernel);

} // namespace cuport::frontend
