// Gravity between all pairs of bodies. A body's w is its mass.
#pragma once

#include <cuda_runtime.h>

constexpr float kSoftening = 0.01f;

// Both arrays are on the device.
void compute_accelerations(const float4* bodies, float4* accelerations, int count);
