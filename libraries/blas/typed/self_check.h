// Tries a kernel that uses matrix instructions, before a program's data is trusted to it.
//
// Which lane holds which element is a convention that no compiler checks, and a mistake in it would
// give a wrong result in silence. So the very kernel that a plan will launch first multiplies small
// whole numbers, whose product is exact in every type, and the host checks each element.
#pragma once

#include "libraries/blas/typed/plan.h"
#include "libraries/blas/wgmma/plan.h"

namespace cuport::blas {

// Empty if it passed, and otherwise what went wrong. It uses a queue of its own, so it neither
// waits for the program's work nor counts as part of it.
std::string self_check(Queue& queue, const TypedPlan& plan);
// These kernels have a build for each epilogue, and it tries that of the bare product.
std::string self_check(Queue& queue, const WgmmaPlan& plan, Type output);
// Only builds what that one runs.
void build_self_check(Queue& queue, const WgmmaPlan& plan, Type output);

} // namespace cuport::blas
