// The calls with which a kernel launches another without <<<>>>.
#pragma once

#include <cuport/device/builtin.h>
#include <driver_types.h>

CUPORT_UNSUPPORTED("launch the kernel from the host")
void* cudaGetParameterBuffer(size_t alignment, size_t size);
CUPORT_UNSUPPORTED("launch the kernel from the host")
cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid, dim3 block,
                             unsigned shared_bytes, cudaStream_t stream);
