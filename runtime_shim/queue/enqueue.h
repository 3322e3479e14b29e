// The OpenCL commands that the runtime gives, and what it asks of them afterwards. No file outside
// this folder enqueues one.
#pragma once

#include "runtime_shim/device/device.h"
#include "runtime_shim/queue/buffer_ref.h"
#include "runtime_shim/queue/fill_pattern.h"

#include <array>
#include <span>

namespace cuport::runtime {

// Throws cudaErrorMemoryAllocation.
ClMemory make_buffer(const Device& device, std::size_t bytes, cl_mem_flags flags = 0,
                     void* host = nullptr);
ClKernel make_kernel(const ClProgram& program, const char* entry);

template <class T> void set_argument(cl_kernel kernel, cl_uint index, const T& value) {
  check(clSetKernelArg(kernel, index, sizeof(T), &value), "set a kernel's argument");
}

using Triple = std::array<std::size_t, 3>;

// Where a box of bytes lies: in a buffer, or else at a host address.
struct Region {
  BufferRef buffer;
  std::size_t offset = 0;
  std::byte* host = nullptr;
  std::size_t row_pitch = 0, slice_pitch = 0;

  bool is_dense(const cudaExtent& box) const {
    return row_pitch == box.width && slice_pitch == box.width * box.height;
  }
};

inline std::size_t volume(const cudaExtent& box) { return box.width * box.height * box.depth; }

// These return OpenCL's status, since a failure means something else to each caller.
cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, std::span<const std::size_t> items,
                      const std::size_t* group, const std::size_t* offset = nullptr,
                      cl_event* event = nullptr);
// Between a buffer and the host, in either direction.
cl_int enqueue_transfer(cl_command_queue queue, const Region& to, const Region& from,
                        const cudaExtent& box, cl_bool blocks);
cl_int enqueue_read(cl_command_queue queue, BufferRef buffer, std::size_t offset, std::size_t bytes,
                    void* to);
cl_int enqueue_write(cl_command_queue queue, BufferRef buffer, std::size_t offset,
                     std::size_t bytes, const void* from, cl_event* event = nullptr);
cl_int enqueue_copy(cl_command_queue queue, const Region& to, const Region& from,
                    const cudaExtent& box);
cl_int enqueue_copy_to_image(cl_command_queue queue, cl_mem image, const Region& from,
                             const Triple& origin, const Triple& texels);
cl_int enqueue_fill(cl_command_queue queue, BufferRef buffer, std::size_t offset, std::size_t bytes,
                    FillPattern value);
cl_int enqueue_svm_map(cl_command_queue queue, void* start, std::size_t bytes, cl_bool blocks,
                       cl_event* event = nullptr);
cl_int enqueue_svm_unmap(cl_command_queue queue, void* start, cl_event* event);
cl_int enqueue_marker(cl_command_queue queue, cl_event* event);

// These use the service queue, and return when the work is done.
void read_now(const Device& device, BufferRef buffer, std::size_t offset, std::size_t bytes,
              void* to);
void write_now(const Device& device, BufferRef buffer, std::size_t offset, std::size_t bytes,
               const void* from);
// Null on failure. It is unmapped with the last pointer.
std::shared_ptr<void> map_buffer(const Device& device, const ClMemory& buffer, std::size_t bytes);
// Pins the memory at `host` while the result lives. Null if the driver cannot.
std::shared_ptr<void> pin_memory(const Device& device, std::size_t bytes, void* host);
// New pages that are pinned so, or null.
std::shared_ptr<void> pinned_host_pages(const Device& device, std::size_t bytes);
void run_group_now(const Device& device, cl_kernel kernel, std::size_t items);

// CL_SUCCESS, unless the command has failed.
cl_int failure_of(const ClEvent& event);
// A command that failed has ended too.
bool has_ended(const ClEvent& event);

// In nanoseconds of the device's clock, or 0 if the driver has none for this command.
std::uint64_t time_of(const ClEvent& event, cl_profiling_info moment = CL_PROFILING_COMMAND_END);
// Takes the status of a wait. A failure there is a kernel's fault, which the device is left with.
void check_execution(Device& device, cl_int status);

// A driver that borrows a waiting thread may give it any kernel, even one behind what it waits for.
// If that kernel waits for the same thread, it is a trap. While there may be one, wait only with
// wait_unlocked.
void note_trap(Device& device, ClEvent launch);
bool has_trap(Device& device);

// Gives the lock up until the command has ended.
void wait_unlocked(Device& device, ClEvent event);

} // namespace cuport::runtime
