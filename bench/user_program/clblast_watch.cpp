// CLBlast gives an event for only the last kernel of a routine. While a program is timed, the shim
// loads this before CLBlast, and points the targets at its own forwarders, which see every command.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

extern "C" {

decltype(&clEnqueueNDRangeKernel) target_of_clEnqueueNDRangeKernel;
decltype(&clEnqueueCopyBuffer) target_of_clEnqueueCopyBuffer;
decltype(&clEnqueueReadBuffer) target_of_clEnqueueReadBuffer;
decltype(&clEnqueueWriteBuffer) target_of_clEnqueueWriteBuffer;

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              const size_t* origin, const size_t* items, const size_t* group,
                              cl_uint waits, const cl_event* after, cl_event* event) {
  return target_of_clEnqueueNDRangeKernel(queue, kernel, axes, origin, items, group, waits, after,
                                          event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t bytes, cl_uint waits, const cl_event* after,
                           cl_event* event) {
  return target_of_clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, bytes, waits, after,
                                       event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem from, cl_bool blocks, size_t offset,
                           size_t bytes, void* to, cl_uint waits, const cl_event* after,
                           cl_event* event) {
  return target_of_clEnqueueReadBuffer(queue, from, blocks, offset, bytes, to, waits, after, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem to, cl_bool blocks, size_t offset,
                            size_t bytes, const void* from, cl_uint waits, const cl_event* after,
                            cl_event* event) {
  return target_of_clEnqueueWriteBuffer(queue, to, blocks, offset, bytes, from, waits, after,
                                        event);
}
}
