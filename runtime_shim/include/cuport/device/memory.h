// Loads and stores with a cache hint.
#pragma once

#include <cuport/device/builtin.h>
#include <vector_types.h>

template <class T> __device__ T __ldg(const T* address) { return *address; }
