// Names for the driver's objects in NVIDIA's profilers. They do nothing.
#pragma once

#include <cuda.h>
#include <nvtx3/nvToolsExt.h>

// clang-format off
static __inline__ void nvtxNameCuDeviceA(int device, const char* name) { (void)device, (void)name; }
static __inline__ void nvtxNameCuContextA(const void* context, const char* name) { (void)context, (void)name; }
static __inline__ void nvtxNameCuStreamA(const void* stream, const char* name) { (void)stream, (void)name; }
static __inline__ void nvtxNameCuEventA(const void* event, const char* name) { (void)event, (void)name; }
// clang-format on

#define nvtxNameCuDevice nvtxNameCuDeviceA
#define nvtxNameCuContext nvtxNameCuContextA
#define nvtxNameCuStream nvtxNameCuStreamA
#define nvtxNameCuEvent nvtxNameCuEventA
