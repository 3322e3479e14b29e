#include "tests/amd/driver/memory.h"

#include "tests/amd/driver/device.h"
#include "tests/amd/driver/queue.h"
#include "tests/amd/gpu/pages.h"

namespace gfx {
namespace {

cl_mem create_buffer(cl_context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  if (size == 0 || size > kLargestAllocation)
    return created<_cl_mem>(nullptr, status, CL_INVALID_BUFFER_SIZE);
  void* const bytes = flags & CL_MEM_USE_HOST_PTR ? host : allocate(size);
  if (flags & CL_MEM_COPY_HOST_PTR) std::memcpy(bytes, host, size);
  if (flags & CL_MEM_USE_HOST_PTR) map_range(host, size);
  return created(new _cl_mem{{}, static_cast<u8*>(bytes), size}, status);
}

cl_mem create_sub_buffer(cl_mem whole, cl_mem_flags, cl_buffer_create_type, const void* part,
                         cl_int* status) {
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(part);
  return created(new _cl_mem{{}, whole->bytes + origin, size}, status);
}

cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t unit,
                   size_t offset, size_t size, WAITS) {
  const std::string kept(static_cast<const char*>(pattern), unit);
  return enqueue(queue, false, EVENTS, [=, to = buffer->bytes + offset] {
    for (size_t at = 0; at < size; at += unit) std::memcpy(to + at, kept.data(), unit);
  });
}

cl_int copy(cl_command_queue queue, bool blocking, Events events, void* to, const void* from,
            size_t size) {
  return enqueue(queue, blocking, events, [=] { std::memmove(to, from, size); });
}

// One side of a copy of a box.
struct Box {
  Box(const void* base, const size_t* origin, size_t row_pitch, size_t slice_pitch,
      const size_t* region)
      : row(row_pitch ? row_pitch : region[0]), slice(slice_pitch ? slice_pitch : row * region[1]),
        corner(static_cast<u8*>(const_cast<void*>(base)) + origin[0] + origin[1] * row +
               origin[2] * slice) {}

  u8* at(size_t y, size_t z) const { return corner + y * row + z * slice; }

  size_t row, slice;
  u8* corner;
};

cl_int copy_box(cl_command_queue queue, bool blocking, Events events, Box to, Box from,
                const size_t* region) {
  return enqueue(queue, blocking, events, [=, size = Triple{region[0], region[1], region[2]}] {
    for (size_t z = 0; z < size[2]; ++z)
      for (size_t y = 0; y < size[1]; ++y) std::memmove(to.at(y, z), from.at(y, z), size[0]);
  });
}

void add_copies() {
  calls.clEnqueueFillBuffer = fill_buffer;
  calls.clEnqueueReadBuffer = [](auto queue, cl_mem from, cl_bool blocking, size_t offset,
                                 size_t size, void* to, WAITS) {
    return copy(queue, blocking, EVENTS, to, from->bytes + offset, size);
  };
  calls.clEnqueueWriteBuffer = [](auto queue, cl_mem to, cl_bool blocking, size_t offset,
                                  size_t size, const void* from, WAITS) {
    return copy(queue, blocking, EVENTS, to->bytes + offset, from, size);
  };
  calls.clEnqueueCopyBuffer = [](auto queue, cl_mem from, cl_mem to, size_t from_offset,
                                 size_t to_offset, size_t size, WAITS) {
    return copy(queue, false, EVENTS, to->bytes + to_offset, from->bytes + from_offset, size);
  };
  calls.clEnqueueReadBufferRect = [](auto queue, cl_mem from, cl_bool blocking, auto origin,
                                     auto host_origin, auto region, size_t row, size_t slice,
                                     size_t host_row, size_t host_slice, void* to, WAITS) {
    return copy_box(queue, blocking, EVENTS, {to, host_origin, host_row, host_slice, region},
                    {from->bytes, origin, row, slice, region}, region);
  };
  calls.clEnqueueWriteBufferRect = [](auto queue, cl_mem to, cl_bool blocking, auto origin,
                                      auto host_origin, auto region, size_t row, size_t slice,
                                      size_t host_row, size_t host_slice, const void* from, WAITS) {
    return copy_box(queue, blocking, EVENTS, {to->bytes, origin, row, slice, region},
                    {from, host_origin, host_row, host_slice, region}, region);
  };
  calls.clEnqueueCopyBufferRect = [](auto queue, cl_mem from, cl_mem to, auto from_origin,
                                     auto to_origin, auto region, size_t from_row,
                                     size_t from_slice, size_t to_row, size_t to_slice, WAITS) {
    return copy_box(queue, false, EVENTS, {to->bytes, to_origin, to_row, to_slice, region},
                    {from->bytes, from_origin, from_row, from_slice, region}, region);
  };
}

void add_mappings() {
  calls.clEnqueueMapBuffer = [](auto queue, cl_mem buffer, cl_bool blocking, auto, size_t offset,
                                auto, WAITS, cl_int* status) {
    enqueue(queue, blocking, EVENTS, [] {});
    return created<void>(buffer->bytes + offset, status);
  };
  calls.clEnqueueUnmapMemObject = [](auto queue, auto, auto, WAITS) {
    return enqueue(queue, false, EVENTS, [] {});
  };
  calls.clEnqueueSVMMap = [](auto queue, cl_bool blocking, auto, auto, auto, WAITS) {
    return enqueue(queue, blocking, EVENTS, [] {});
  };
  calls.clEnqueueSVMUnmap = [](auto queue, auto, WAITS) {
    return enqueue(queue, false, EVENTS, [] {});
  };
}

} // namespace

void add_memory_calls() {
  calls.clSVMAlloc = [](auto, cl_svm_mem_flags flags, size_t size, auto) {
    void* const memory = size && size <= kLargestAllocation ? allocate(size) : nullptr;
    if (memory && flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) mark_fine_grained(memory, size);
    return memory;
  };
  calls.clSVMFree = [](auto, void* memory) { release(memory); };
  calls.clCreateBuffer = create_buffer;
  calls.clCreateSubBuffer = create_sub_buffer;
  calls.clGetMemObjectInfo = [](cl_mem buffer, cl_mem_info what, ASKED) {
    return what == CL_MEM_SIZE ? ANSWER(buffer->size) : CL_INVALID_VALUE;
  };
  calls.clRetainMemObject = calls.clReleaseMemObject = kSucceed;
  add_copies();
  add_mappings();
}

} // namespace gfx
