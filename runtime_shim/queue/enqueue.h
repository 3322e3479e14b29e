// OpenCL calls that several parts make, with their statuses turned into errors.
#pragma once

#include "runtime_shim/device/device.h"

namespace cuport::runtime {

// Throws cudaErrorMemoryAllocation.
ClMemory make_buffer(const Device& device, std::size_t bytes, cl_mem_flags flags = 0,
                     void* host = nullptr);
ClKernel make_kernel(const ClProgram& program, const char* entry);

template <class T> void set_argument(cl_kernel kernel, cl_uint index, const T& value) {
  check(clSetKernelArg(kernel, index, sizeof(T), &value), "set a kernel's argument");
}

// These use the service queue, and return when the work is done.
void read_now(const Device& device, cl_mem buffer, std::size_t offset, std::size_t bytes, void* to);
void write_now(const Device& device, cl_mem buffer, std::size_t offset, std::size_t bytes,
               const void* from);
void run_group_now(const Device& device, cl_kernel kernel, std::size_t items);

// CL_SUCCESS, unless the command has failed.
cl_int failure_of(const ClEvent& event);
// A command that failed has ended too.
bool has_ended(const ClEvent& event);

// Takes the status of a wait. A failure there is a kernel's fault, which the device is left with.
void check_execution(Device& device, cl_int status);

// Gives the lock up until the command has ended.
void wait_unlocked(Device& device, ClEvent event);

} // namespace cuport::runtime
