// How a kernel launches another, overlaps with another, or steers a graph.
#pragma once

#include <cuport/device/heap.h>
#include <cuport/device/printf.h>
#include <cuport/device_services.h>
#include <driver_types.h>

namespace __cuport {
__device__ inline CuportLaunchList* launch_list() {
  static CuportLaunchList* list;
  return list;
}
} // namespace __cuport

// What the translator makes of <<<>>>. Returns the room for the arguments.
__device__ inline char* __cuport_add_launch(unsigned long long kernel, dim3 grid, dim3 block,
                                            size_t shared_bytes, cudaStream_t stream,
                                            unsigned argument_bytes) {
  CuportLaunchList* list = __cuport::launch_list();
  const unsigned long long bytes = sizeof(CuportLaunch) + argument_bytes;
  const unsigned long long offset = atomicAdd(&list->used, bytes);
  if (offset + bytes > list->capacity) {
    __cuport_stop("cuport: a kernel has made too many launches; raise "
                  "cudaLimitDevRuntimePendingLaunchCount\n");
  }
  CuportLaunch* launch = (CuportLaunch*)((char*)(list + 1) + offset);
  *launch = {kernel,
             {grid.x, grid.y, grid.z},
             {block.x, block.y, block.z},
             (unsigned)shared_bytes,
             argument_bytes,
             (size_t)stream == (size_t)cudaStreamTailLaunch};
  return (char*)(launch + 1);
}

CUPORT_UNSUPPORTED("launch the kernel with <<<>>>")
void* cudaGetParameterBuffer(size_t alignment, size_t size);
CUPORT_UNSUPPORTED("launch the kernel with <<<>>>")
cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid, dim3 block,
                             unsigned shared_bytes, cudaStream_t stream);

__device__ inline const char* __cuport_error_text(int error, bool wants_name) {
#define CUPORT_ERROR(code, value, description)                                                     \
  if (error == code) return wants_name ? #code : description;
#include <cuport/error_texts.inc>
#undef CUPORT_ERROR
  return "unrecognized error code";
}
__device__ inline const char* __cuport_device_error_name(cudaError_t error) {
  return __cuport_error_text(error, true);
}
__device__ inline const char* __cuport_device_error_string(cudaError_t error) {
  return __cuport_error_text(error, false);
}

// cudaMalloc and cudaFree in a kernel use the heap.
__device__ inline cudaError_t __cuport_device_malloc(void** pointer, size_t bytes) {
  *pointer = __cuport_malloc(bytes);
  return *pointer ? cudaSuccess : cudaErrorMemoryAllocation;
}
__device__ inline cudaError_t __cuport_device_free(void* pointer) {
  __cuport_free(pointer);
  return cudaSuccess;
}

// Copies and fills wait their turn among the kernel's children.
__device__ inline cudaError_t __cuport_add_transfer(unsigned long long kind,
                                                    CuportTransfer transfer, cudaStream_t stream) {
  if (transfer.width == 0 || transfer.height == 0) return cudaSuccess;
  if (transfer.width > transfer.to_pitch || transfer.width > transfer.from_pitch)
    return cudaErrorInvalidPitchValue;
  *(CuportTransfer*)__cuport_add_launch(kind, dim3(), dim3(), 0, stream, sizeof transfer) =
      transfer;
  return cudaSuccess;
}
__device__ inline cudaError_t __cuport_device_copy_rows(void* to, size_t to_pitch, const void* from,
                                                        size_t from_pitch, size_t width,
                                                        size_t height, cudaMemcpyKind kind,
                                                        cudaStream_t stream) {
  if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  return __cuport_add_transfer(kCuportCopy, {to, from, to_pitch, from_pitch, width, height, 0, 0},
                               stream);
}
__device__ inline cudaError_t __cuport_device_fill_rows(void* to, size_t pitch, int value,
                                                        size_t width, size_t height,
                                                        cudaStream_t stream) {
  return __cuport_add_transfer(kCuportFill, {to, nullptr, pitch, pitch, width, height, value, 0},
                               stream);
}
__device__ inline cudaError_t __cuport_device_copy(void* to, const void* from, size_t bytes,
                                                   cudaMemcpyKind kind, cudaStream_t stream) {
  return __cuport_device_copy_rows(to, bytes, from, bytes, bytes, 1, kind, stream);
}
__device__ inline cudaError_t __cuport_device_fill(void* to, int value, size_t bytes,
                                                   cudaStream_t stream) {
  return __cuport_device_fill_rows(to, bytes, value, bytes, 1, stream);
}

// A kernel never starts before the one ahead of it in its stream has ended, so neither has work to
// do.
__device__ inline void cudaGridDependencySynchronize() {}
__device__ inline void cudaTriggerProgrammaticLaunchCompletion() {}

// The handle is the address of the value, which the runtime reads once the kernel has ended.
__device__ inline void cudaGraphSetConditional(unsigned long long handle, unsigned value) {
  *reinterpret_cast<unsigned*>(handle) = value;
}
