// Names for the runtime's objects, which only a profiler would show.
#pragma once

#include <driver_types.h>
#include <nvtx3/nvToolsExt.h>

CUPORT_NVTX_NAMER(nvtxNameCudaDeviceA, int, char)
CUPORT_NVTX_NAMER(nvtxNameCudaDeviceW, int, wchar_t)
CUPORT_NVTX_NAMER(nvtxNameCudaStreamA, cudaStream_t, char)
CUPORT_NVTX_NAMER(nvtxNameCudaStreamW, cudaStream_t, wchar_t)
CUPORT_NVTX_NAMER(nvtxNameCudaEventA, cudaEvent_t, char)
CUPORT_NVTX_NAMER(nvtxNameCudaEventW, cudaEvent_t, wchar_t)

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
