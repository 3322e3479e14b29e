// Names for the runtime's objects in NVIDIA's profilers. They do nothing.
#pragma once

#include <driver_types.h>
#include <nvtx3/nvToolsExt.h>

// clang-format off
static __inline__ void nvtxNameCudaDeviceA(int device, const char* name) { (void)device, (void)name; }
static __inline__ void nvtxNameCudaStreamA(cudaStream_t stream, const char* name) { (void)stream, (void)name; }
static __inline__ void nvtxNameCudaEventA(cudaEvent_t event, const char* name) { (void)event, (void)name; }
// clang-format on

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
