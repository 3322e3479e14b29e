/* An OpenCL driver that only lists GPUs: MOCK_GPUS of them, on the platform MOCK_PLATFORM. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch table;
static struct Object {
  cl_icd_dispatch* table;
} platform = {&table}, gpus[] = {{&table}, {&table}, {&table}};

static cl_int answer(const void* value, size_t size, size_t room, void* to, size_t* needed) {
  if (needed) *needed = size;
  if (to && room < size) return CL_INVALID_VALUE;
  if (to) memcpy(to, value, size);
  return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id id, cl_uint what, size_t room, void* to, size_t* size) {
  const char* text = what == CL_PLATFORM_NAME ? getenv("MOCK_PLATFORM") : "cl_khr_icd";
  return id ? answer(text, strlen(text) + 1, room, to, size) : CL_INVALID_PLATFORM;
}

static cl_int list_devices(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id* to,
                           cl_uint* count) {
  cl_uint all = strtoul(getenv("MOCK_GPUS"), NULL, 10);
  const char* const ordinal = getenv("GPU_DEVICE_ORDINAL"); /* As AMD's runtime reads it. */
  if (ordinal && strtoul(ordinal, NULL, 10) >= all) all = 0;
  if (!id || all == 0 || !(type & CL_DEVICE_TYPE_GPU)) return CL_DEVICE_NOT_FOUND;
  for (cl_uint i = 0; i < room && i < all; ++i) to[i] = (cl_device_id)&gpus[i];
  if (count) *count = all;
  return CL_SUCCESS;
}

static cl_int device_info(cl_device_id id, cl_uint what, size_t room, void* to, size_t* size) {
  static const char extensions[] = "cl_khr_device_uuid cl_khr_pci_bus_info";
  static const cl_uint buses[] = {0x3b, 0x5e, 0x09}; /* The first two are mock_nvml.c's. */
  const int index = (int)((struct Object*)id - gpus);
  const unsigned char uuid[16] = {0xab, index, 0, 0, 0xcd};
  const cl_device_pci_bus_info_khr place = {.pci_bus = buses[index]};
  const cl_device_type type = CL_DEVICE_TYPE_GPU;
  const void* const owner = &platform;
  const char* const board = getenv("MOCK_BOARD") ? getenv("MOCK_BOARD") : "";
  char name[] = "card 0";
  name[5] = (char)('0' + index);
  switch (what) {
  case CL_DEVICE_NAME: return answer(name, sizeof name, room, to, size);
  case CL_DEVICE_TYPE: return answer(&type, sizeof type, room, to, size);
  case CL_DEVICE_PLATFORM: return answer((const void*)&owner, sizeof owner, room, to, size);
  case CL_DEVICE_EXTENSIONS: return answer(extensions, sizeof extensions, room, to, size);
  case CL_DEVICE_UUID_KHR: return answer(uuid, sizeof uuid, room, to, size);
  case CL_DEVICE_PCI_BUS_INFO_KHR: return answer(&place, sizeof place, room, to, size);
  case CL_DEVICE_BOARD_NAME_AMD: return answer(board, strlen(board) + 1, room, to, size);
  default: return CL_INVALID_VALUE;
  }
}

static cl_int list_platforms(cl_uint room, cl_platform_id* to, cl_uint* count) {
  table.clGetPlatformInfo = platform_info;
  table.clGetDeviceIDs = list_devices;
  table.clGetDeviceInfo = device_info;
  if (room > 0) *to = (cl_platform_id)&platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* name) {
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return (void*)list_platforms;
  return strcmp(name, "clGetPlatformInfo") == 0 ? (void*)platform_info : NULL;
}
