// OpenCL's C API without a link-time dependency on it, and owners for its objects.
//
// Programs link the static shim with only -ldl, so each function listed here is a forwarder that
// finds the ICD loader's at run time. The forwarders have symbols of their own and cannot clash
// with a program that also uses OpenCL. Include this header in place of <CL/cl.h>, and before
// <CL/opencl.hpp>. A function that is missing from the list fails to link.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS

// X(name, number of parameters)
// clang-format off
#define CUPORT_OPENCL_FUNCTIONS(X)                                                                 \
  X(clBuildProgram, 6) X(clCreateBuffer, 5) X(clCreateCommandQueue, 4) X(clCreateContext, 6)       \
  X(clCreateImage, 6) X(clCreateKernel, 3) X(clCreateProgramWithBinary, 7)                         \
  X(clCreateProgramWithSource, 5) X(clCreateSampler, 5) X(clCreateSubBuffer, 5)                    \
  X(clCreateUserEvent, 2) X(clEnqueueBarrierWithWaitList, 4) X(clEnqueueCopyBuffer, 9)             \
  X(clEnqueueCopyBufferRect, 13) X(clEnqueueCopyBufferToImage, 9) X(clEnqueueCopyImageToBuffer, 9) \
  X(clEnqueueFillBuffer, 9) X(clEnqueueMapBuffer, 10) X(clEnqueueMarkerWithWaitList, 4)            \
  X(clEnqueueNDRangeKernel, 9) X(clEnqueueReadBuffer, 9) X(clEnqueueReadBufferRect, 14)            \
  X(clEnqueueSVMMap, 8) X(clEnqueueSVMUnmap, 5) X(clEnqueueUnmapMemObject, 6)                      \
  X(clEnqueueWriteBuffer, 9) X(clEnqueueWriteBufferRect, 14) X(clEnqueueWriteImage, 11)            \
  X(clFinish, 1) X(clFlush, 1) X(clGetCommandQueueInfo, 5) X(clGetContextInfo, 5)                  \
  X(clGetDeviceIDs, 5) X(clGetDeviceInfo, 5) X(clGetEventInfo, 5) X(clGetEventProfilingInfo, 5)    \
  X(clGetKernelInfo, 5) X(clGetKernelWorkGroupInfo, 6) X(clGetMemObjectInfo, 5)                    \
  X(clGetPlatformIDs, 3) X(clGetPlatformInfo, 5) X(clGetProgramBuildInfo, 6)                       \
  X(clGetProgramInfo, 5) X(clGetSupportedImageFormats, 6) X(clReleaseCommandQueue, 1)              \
  X(clReleaseContext, 1) X(clReleaseDevice, 1) X(clReleaseEvent, 1) X(clReleaseKernel, 1)          \
  X(clReleaseMemObject, 1) X(clReleaseProgram, 1) X(clReleaseSampler, 1)                           \
  X(clRetainCommandQueue, 1) X(clRetainContext, 1) X(clRetainDevice, 1) X(clRetainEvent, 1)        \
  X(clRetainKernel, 1) X(clRetainMemObject, 1) X(clRetainProgram, 1) X(clRetainSampler, 1)         \
  X(clSVMAlloc, 4) X(clSVMFree, 2) X(clSetEventCallback, 4) X(clSetKernelArg, 4)                   \
  X(clSetKernelArgSVMPointer, 3) X(clSetKernelExecInfo, 4) X(clSetUserEventStatus, 2)              \
  X(clWaitForEvents, 2) X(clGetKernelSubGroupInfo, 8) X(clEnqueueSVMMemcpy, 8)                     \
  X(clEnqueueSVMMemFill, 8) X(clCreateCommandQueueWithProperties, 4)
// clang-format on

#define CUPORT_PRAGMA(text) _Pragma(#text)
#define CUPORT_OPENCL_RENAME(name, count) CUPORT_PRAGMA(redefine_extname name cuport_##name)
CUPORT_OPENCL_FUNCTIONS(CUPORT_OPENCL_RENAME)
#undef CUPORT_OPENCL_RENAME
#undef CUPORT_PRAGMA

#include "runtime_shim/base/error.h"

#include <CL/cl.h>

#include <utility>

namespace cuport::runtime {

[[noreturn]] void throw_opencl_error(int status, const char* action);

// Turns an OpenCL status into an Error. `action` completes "OpenCL could not ...".
inline void check(int status, const char* action) {
  if (status != 0) throw_opencl_error(status, action);
}

bool has_opencl_loader();

// Sends every call but clGetPlatformIDs straight to this platform's driver. Null ends that.
void call_without_loader(cl_platform_id platform);

// Shares one OpenCL object. OpenCL-CLHPP does the same, at seconds of compile time for each file.
template <class T, cl_int (*Retain)(T), cl_int (*Release)(T)> class Handle {
public:
  Handle() = default;
  explicit Handle(T adopted) : object_(adopted) {}
  Handle(const Handle& other) : object_(other.object_) {
    if (object_) Retain(object_);
  }
  Handle(Handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Handle() {
    if (object_) Release(object_);
  }

  static Handle share(T object) {
    if (object) Retain(object);
    return Handle(object);
  }

  T get() const { return object_; }
  // For a call that returns a new object through a pointer.
  T* receive() { return &(*this = Handle()).object_; }
  explicit operator bool() const { return object_ != nullptr; }

private:
  T object_ = nullptr;
};

using ClContext = Handle<cl_context, clRetainContext, clReleaseContext>;
using ClQueue = Handle<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue>;
using ClEvent = Handle<cl_event, clRetainEvent, clReleaseEvent>;
using ClMemory = Handle<cl_mem, clRetainMemObject, clReleaseMemObject>;
using ClSampler = Handle<cl_sampler, clRetainSampler, clReleaseSampler>;
using ClProgram = Handle<cl_program, clRetainProgram, clReleaseProgram>;
using ClKernel = Handle<cl_kernel, clRetainKernel, clReleaseKernel>;

} // namespace cuport::runtime
