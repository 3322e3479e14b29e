// Where the tuner's candidates come from: the shapes to tune, and methods near a good one.
#pragma once

#include "libraries/blas/gemm/rule.h"

#include <random>

namespace cuport::blas {

// With its scratch, and room to spare.
bool fits_memory(const Shape& shape, const runtime::Capabilities& device);

// Without matrix units for it, TF32 is multiplied as float.
bool has_use_for(Type type, const runtime::Capabilities& device);

// Those of a kind of product that suit the device and fit its memory, the most common transposes
// first. None if the device has no use for that kind.
std::vector<Shape> standard_shapes(const Shape& kind, const runtime::Capabilities& device);

// Whether the method is valid, and within what the device and its compiler can hold.
bool is_buildable(const Method& method, const Shape& shape, const runtime::Capabilities& device);

// Whether it is also not plainly too slow on this shape.
bool is_plausible(const Method& method, const Shape& shape, const runtime::Capabilities& device);

// The method with a kernel that differs in a few parameters, which may be invalid.
Method mutate(Method method, std::mt19937& random);

// The same kernel with other packing and splitting.
std::vector<Method> variations(const Method& method);

} // namespace cuport::blas
