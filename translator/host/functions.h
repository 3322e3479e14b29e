// The rewrites that take device code out of functions, and launches out of host code.
#pragma once

#include "translator/host/changes.h"
#include "translator/host/device_facts.h"

namespace clang {
class CUDAKernelCallExpr;
class LambdaExpr;
} // namespace clang

namespace cuport::host {

// All may throw Obstacle.

// Gives a kernel's definition the body that launches it.
Rewrite stub_for(const Reading& reading, const clang::FunctionDecl& kernel,
                 const std::string& symbol);

Rewrite launch_as_call(const Reading& reading, const clang::CUDAKernelCallExpr& launch);

// Leaves a __device__ function its signature, which host code may name.
Rewrite without_body(const Reading& reading, const clang::FunctionDecl& function);

// Gives a lambda its number, and makes the host compiler lay its closure out as Clang has.
Rewrite numbered_lambda(const Reading& reading, const clang::LambdaExpr& lambda,
                        const std::vector<Capture>& captures, bool drops_body);

} // namespace cuport::host
