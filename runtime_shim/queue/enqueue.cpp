#include "runtime_shim/queue/enqueue.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/queue/host_task.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

cl_int state_of(const ClEvent& event) {
  cl_int state = CL_COMPLETE;
  const cl_int status =
      clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
  return status == CL_SUCCESS ? state : status;
}

} // namespace

ClMemory make_buffer(const Device& device, std::size_t bytes, cl_mem_flags flags, void* host) {
  ClMemory buffer(
      clCreateBuffer(device.context(), CL_MEM_READ_WRITE | flags, bytes, host, nullptr));
  require(buffer.get() != nullptr, cudaErrorMemoryAllocation);
  return buffer;
}

ClKernel make_kernel(const ClProgram& program, const char* entry) {
  cl_int status = CL_SUCCESS;
  ClKernel kernel(clCreateKernel(program.get(), entry, &status));
  check(status, "create a kernel");
  return kernel;
}

void read_now(const Device& device, cl_mem buffer, std::size_t offset, std::size_t bytes,
              void* to) {
  check(clEnqueueReadBuffer(device.service_queue(), buffer, CL_TRUE, offset, bytes, to, 0, nullptr,
                            nullptr),
        "read device memory");
}

void write_now(const Device& device, cl_mem buffer, std::size_t offset, std::size_t bytes,
               const void* from) {
  check(clEnqueueWriteBuffer(device.service_queue(), buffer, CL_TRUE, offset, bytes, from, 0,
                             nullptr, nullptr),
        "write device memory");
  check(clFinish(device.service_queue()), "write device memory");
}

void run_group_now(const Device& device, cl_kernel kernel, std::size_t items) {
  check(clEnqueueNDRangeKernel(device.service_queue(), kernel, 1, nullptr, &items, &items, 0,
                               nullptr, nullptr),
        "launch a kernel");
  check(clFinish(device.service_queue()), "run a kernel");
}

cl_int failure_of(const ClEvent& event) { return std::min(state_of(event), CL_SUCCESS); }

bool has_ended(const ClEvent& event) { return state_of(event) <= CL_COMPLETE; }

void check_execution(Device& device, cl_int status) {
  if (status == CL_SUCCESS) return;
  device.fail(cudaErrorIllegalAddress);
  throw Error(cudaErrorIllegalAddress, "work on " + device.capabilities().name +
                                           " failed (OpenCL status " + std::to_string(status) +
                                           "); most often a kernel has used a bad address");
}

void wait_unlocked(Device& device, ClEvent event) {
  require(!in_host_task(), cudaErrorNotPermitted);
  const cl_event raw = event.get();
  cl_int status = CL_SUCCESS;
  {
    const Unlocked unlocked;
    status = clWaitForEvents(1, &raw);
  }
  check_execution(device, status);
}

} // namespace cuport::runtime
