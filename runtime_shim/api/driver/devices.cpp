#include "runtime_shim/api/driver/result.h"
#include "runtime_shim/kernels/properties.h"

#include <cstdio>

using namespace cuport::api;
using namespace cuport::runtime;

namespace {

cudaDeviceProp properties_at(CUdevice device) { return properties_of(capabilities_of(device)); }

} // namespace

CUPORT_FORWARD(cuDriverGetVersion, (int* version), cudaDriverGetVersion(version))
CUPORT_FORWARD(cuDeviceGetCount, (int* count), cudaGetDeviceCount(count))
CUPORT_FORWARD(cuDeviceGetPCIBusId, (char* text, int length, CUdevice device),
               cudaDeviceGetPCIBusId(text, length, device))
CUPORT_FORWARD(cuDeviceGetByPCIBusId, (CUdevice * device, const char* text),
               cudaDeviceGetByPCIBusId(device, text))
CUPORT_FORWARD(cuDeviceCanAccessPeer, (int* can_access, CUdevice device, CUdevice peer),
               cudaDeviceCanAccessPeer(can_access, device, peer))

CUresult cuCtxEnablePeerAccess(CUcontext /*peer*/, unsigned /*flags*/) {
  return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
}

CUresult cuCtxDisablePeerAccess(CUcontext /*peer*/) { return CUDA_ERROR_PEER_ACCESS_NOT_ENABLED; }

CUresult cuInit(unsigned flags) {
  int count = 0;
  return flags == 0 ? cuDeviceGetCount(&count) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return driver_call([&] {
    capabilities_of(ordinal);
    deref(device) = ordinal;
  });
}

CUresult cuDeviceGetName(char* name, int length, CUdevice device) {
  return driver_call([&] {
    require(name && length > 0);
    std::snprintf(name, length, "%s", properties_at(device).name);
  });
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  return driver_call([&] { deref(uuid) = properties_at(device).uuid; });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return driver_call([&] {
    const Capabilities& found = capabilities_of(device);
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER:
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED: deref(value) = 1; break;
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS_V1:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS_V1:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR_V1:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR:
    case CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS:
    case CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK:
    case CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_MAXIMUM_LENGTH:
    case CU_DEVICE_ATTRIBUTE_HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_HOST_ALLOC_DMA_BUF_SUPPORTED: deref(value) = 0; break;
    default: deref(value) = attribute_of(found, attribute);
    }
  });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return driver_call([&] {
    const cudaDeviceProp properties = properties_at(device);
    deref(major) = properties.major;
    deref(minor) = properties.minor;
  });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return driver_call([&] { deref(bytes) = capabilities_of(device).global_bytes; });
}
