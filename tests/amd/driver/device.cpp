#include "tests/amd/driver/device.h"

#include "support/environment.h"
#include "tests/amd/driver/allocations.h"

#include <CL/cl_ext.h>

namespace gfx {
namespace {

constexpr char kVendor[] = "Advanced Micro Devices, Inc.";

cl_int platform_info(cl_platform_id, cl_platform_info what, ASKED) {
  switch (what) {
  case CL_PLATFORM_PROFILE: return ANSWER.text("FULL_PROFILE");
  case CL_PLATFORM_VENDOR: return ANSWER.text(kVendor);
  case CL_PLATFORM_ICD_SUFFIX_KHR: return ANSWER.text("AMD");
  // These three differ from AMD's.
  case CL_PLATFORM_NAME: return ANSWER.text("AMD Accelerated Parallel Processing (emulated)");
  case CL_PLATFORM_VERSION: return ANSWER.text("OpenCL 2.1 gfx");
  case CL_PLATFORM_EXTENSIONS: return ANSWER.text("cl_khr_icd");
  default: return CL_INVALID_VALUE;
  }
}

cl_int device_info(cl_device_id, cl_device_info what, ASKED) {
  const Answer say = ANSWER;
  switch (what) {
  // As AMD's runtime answers.
  case CL_DEVICE_NAME: return say.text(target_name());
  case CL_DEVICE_VENDOR: return say.text(kVendor);
  case CL_DEVICE_VENDOR_ID: return say(0x1002);
  case CL_DEVICE_VERSION: return say.text("OpenCL 2.0 ");
  case CL_DEVICE_OPENCL_C_VERSION: return say.text("OpenCL C 2.0 ");
  case CL_DEVICE_PLATFORM: return say(&the_platform);
  case CL_DEVICE_TYPE: return say(u64{CL_DEVICE_TYPE_GPU});
  case CL_DEVICE_AVAILABLE:
  case CL_DEVICE_COMPILER_AVAILABLE: return say(CL_TRUE);
  case CL_DEVICE_ADDRESS_BITS: return say(64);
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return say(size_t{256});
  case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return say(3);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: return say(Triple{1024, 1024, 1024});
  case CL_DEVICE_SINGLE_FP_CONFIG:
  case CL_DEVICE_HALF_FP_CONFIG: return say(u64{0xbf});
  case CL_DEVICE_DOUBLE_FP_CONFIG: return say(u64(settings().doubles ? 0x3f : 0));
  case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return say(2048);
  case CL_DEVICE_SVM_CAPABILITIES:
    return say(u64{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER});
  // Chosen here.
  case CL_DRIVER_VERSION: // Caches tell binaries apart by it.
    return say.text(settings().doubles ? "comgr 6.3.3" : "comgr 6.3.3 without doubles");
  case CL_DEVICE_EXTENSIONS: return say.text(extensions());
  case CL_DEVICE_IMAGE_SUPPORT: return say(CL_FALSE);
  case CL_DEVICE_MAX_COMPUTE_UNITS: return say(settings().compute_units);
  case CL_DEVICE_MAX_CLOCK_FREQUENCY: return say(kMegahertz);
  case CL_DEVICE_LOCAL_MEM_SIZE: return say(kLocalMemory);
  case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return say(u64{16384});
  case CL_DEVICE_GLOBAL_MEM_SIZE: return say(kVideoMemory);
  case CL_DEVICE_GLOBAL_FREE_MEMORY_AMD:
    return say(std::array{free_video_memory() >> 10, free_video_memory() >> 10});
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return say(largest_allocation());
  default: return CL_INVALID_VALUE;
  }
}

cl_int device_ids(cl_platform_id, cl_device_type type, cl_uint, cl_device_id* ids, cl_uint* count) {
  if (!(type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT))) return CL_DEVICE_NOT_FOUND;
  if (ids) *ids = &the_device;
  if (count) *count = 1;
  return CL_SUCCESS;
}

cl_int context_info(cl_context, cl_context_info what, ASKED) {
  switch (what) {
  case CL_CONTEXT_DEVICES: return ANSWER(&the_device);
  case CL_CONTEXT_NUM_DEVICES: return ANSWER(1);
  default: return CL_INVALID_VALUE;
  }
}

} // namespace

_cl_platform_id the_platform;
_cl_device_id the_device;

u64 largest_allocation() {
  const auto percent = cuport::support::optional_variable("GPU_SINGLE_ALLOC_PERCENT");
  return kVideoMemory * std::stoi(percent.value_or("85")) / 100;
}

std::string target_name() {
  return settings().processor + (settings().cdna ? ":sramecc+:xnack-" : "");
}

std::string extensions() {
  return std::string(settings().doubles ? "cl_khr_fp64 " : "") +
         "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
         "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics "
         "cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_3d_image_writes "
         "cl_khr_byte_addressable_store cl_khr_fp16 cl_khr_subgroups";
}

void add_device_calls() {
  calls.clGetPlatformInfo = platform_info;
  calls.clGetDeviceIDs = device_ids;
  calls.clGetDeviceInfo = device_info;
  calls.clRetainDevice = calls.clReleaseDevice = kSucceed;
  calls.clCreateContext = [](auto, auto, auto, auto, auto, cl_int* status) {
    return created(new _cl_context, status);
  };
  calls.clCreateContextFromType = [](auto, auto, auto, auto, cl_int* status) {
    return created(new _cl_context, status);
  };
  calls.clGetContextInfo = context_info;
  calls.clRetainContext = calls.clReleaseContext = kSucceed;
}

} // namespace gfx
