// The calls with which a kernel launches another without <<<>>>, or overlaps with another.
#pragma once

#include <cuport/device/builtin.h>
#include <driver_types.h>

CUPORT_UNSUPPORTED("launch the kernel from the host")
void* cudaGetParameterBuffer(size_t alignment, size_t size);
CUPORT_UNSUPPORTED("launch the kernel from the host")
cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid, dim3 block,
                             unsigned shared_bytes, cudaStream_t stream);

// A kernel never starts before the one ahead of it in its stream has ended, so neither has work to
// do.
__device__ inline void cudaGridDependencySynchronize() {}
__device__ inline void cudaTriggerProgrammaticLaunchCompletion() {}

// The handle is the address of the value, which the runtime reads once the kernel has ended.
__device__ inline void cudaGraphSetConditional(unsigned long long handle, unsigned value) {
  *reinterpret_cast<unsigned*>(handle) = value;
}
