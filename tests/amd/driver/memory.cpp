#include "tests/amd/driver/memory.h"

#include "tests/amd/driver/allocations.h"
#include "tests/amd/driver/device.h"
#include "tests/amd/driver/objections.h"
#include "tests/amd/driver/queue.h"
#include "tests/amd/gpu/pages.h"

#include <sys/mman.h>
#include <unistd.h>

namespace gfx {
namespace {

cl_mem create_buffer(cl_context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  if (size == 0 || size > largest_allocation())
    return created<_cl_mem>(nullptr, status, CL_INVALID_BUFFER_SIZE);
  if (flags & CL_MEM_USE_HOST_PTR) {
    if (!allocation_at(host)) map_range(host, size);
    return created(new _cl_mem{{}, static_cast<u8*>(host), card_bytes(host), size, nullptr, true},
                   status);
  }
  u8* const bytes = static_cast<u8*>(allocate(size));
  if (flags & CL_MEM_COPY_HOST_PTR) std::memcpy(bytes, host, size);
  if (!(flags & CL_MEM_ALLOC_HOST_PTR)) {
    if (size > free_video_memory()) object("the card is full, so a buffer would go to the host");
    add_allocation({bytes, size, MemoryKind::Buffer});
  }
  return created(new _cl_mem{{}, bytes, bytes, size}, status);
}

cl_mem create_sub_buffer(cl_mem whole, cl_mem_flags, cl_buffer_create_type, const void* part,
                         cl_int* status) {
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(part);
  ++whole->references;
  return created(new _cl_mem{{}, whole->address + origin, whole->bytes + origin, size, whole},
                 status);
}

// The system refuses a bad address, where a load would crash.
bool host_can_reach(const void* address) {
  int ends[2];
  if (pipe(ends) != 0) die("cannot make a pipe");
  const bool is_reached = write(ends[1], address, 1) == 1;
  for (const int end : ends) close(end);
  return is_reached;
}

cl_int release_buffer(cl_mem buffer) {
  if (--buffer->references > 0) return CL_SUCCESS;
  if (buffer->whole) return release_buffer(buffer->whole);
  if (!buffer->uses_host_pointer) {
    remove_allocation(buffer->address);
  } else if (is_in(MemoryKind::CoarseSvm, buffer->address)) {
    if (!host_can_reach(buffer->address))
      object("a buffer over SVM was released, and would be copied to where the host cannot write");
    note_cost("a buffer over SVM was released, and is copied to the host");
  }
  return CL_SUCCESS;
}

cl_int fill(cl_command_queue queue, Events events, u8* to, const void* pattern, size_t unit,
            size_t size) {
  const std::string kept(static_cast<const char*>(pattern), unit);
  return enqueue(queue, false, events, [=] {
    for (size_t at = 0; at < size; at += unit) std::memcpy(to + at, kept.data(), unit);
  });
}

// The host's side of a buffer's read or write.
template <class T> T* unstaged(T* host) {
  if (is_in(MemoryKind::FineSvm, host))
    object("a buffer's read or write would stage fine-grained SVM as if it were not pinned");
  return host;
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
  calls.clEnqueueFillBuffer = [](auto queue, cl_mem to, const void* pattern, size_t unit,
                                 size_t offset, size_t size, WAITS) {
    return fill(queue, EVENTS, to->bytes + offset, pattern, unit, size);
  };
  calls.clEnqueueReadBuffer = [](auto queue, cl_mem from, cl_bool blocking, size_t offset,
                                 size_t size, void* to, WAITS) {
    return copy(queue, blocking, EVENTS, unstaged(to), from->bytes + offset, size);
  };
  calls.clEnqueueWriteBuffer = [](auto queue, cl_mem to, cl_bool blocking, size_t offset,
                                  size_t size, const void* from, WAITS) {
    return copy(queue, blocking, EVENTS, to->bytes + offset, unstaged(from), size);
  };
  calls.clEnqueueCopyBuffer = [](auto queue, cl_mem from, cl_mem to, size_t from_offset,
                                 size_t to_offset, size_t size, WAITS) {
    return copy(queue, false, EVENTS, to->bytes + to_offset, from->bytes + from_offset, size);
  };
  calls.clEnqueueReadBufferRect = [](auto queue, cl_mem from, cl_bool blocking, auto origin,
                                     auto host_origin, auto region, size_t row, size_t slice,
                                     size_t host_row, size_t host_slice, void* to, WAITS) {
    return copy_box(queue, blocking, EVENTS,
                    {unstaged(to), host_origin, host_row, host_slice, region},
                    {from->bytes, origin, row, slice, region}, region);
  };
  calls.clEnqueueWriteBufferRect = [](auto queue, cl_mem to, cl_bool blocking, auto origin,
                                      auto host_origin, auto region, size_t row, size_t slice,
                                      size_t host_row, size_t host_slice, const void* from, WAITS) {
    return copy_box(queue, blocking, EVENTS, {to->bytes, origin, row, slice, region},
                    {unstaged(from), host_origin, host_row, host_slice, region}, region);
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
}

void* allocate_svm(cl_context, cl_svm_mem_flags flags, size_t size, cl_uint) {
  const bool is_fine = flags & CL_MEM_SVM_FINE_GRAIN_BUFFER;
  if (size == 0 || size > largest_allocation() || (!is_fine && size > free_video_memory()))
    return nullptr;
  u8* const memory = static_cast<u8*>(is_fine ? allocate(size) : allocate_video(size));
  if (memory && is_fine) mark_fine_grained(memory, size);
  if (memory) add_allocation({memory, size, is_fine ? MemoryKind::FineSvm : MemoryKind::CoarseSvm});
  return memory;
}

// The host gets a copy of a whole allocation, and gives it back.
cl_int map_svm(cl_command_queue queue, bool blocking, Events events, void* address, bool to_host) {
  const std::optional<Allocation> svm = allocation_at(address);
  if (!svm) return CL_INVALID_VALUE;
  return enqueue(queue, blocking, events, [svm = *svm, to_host] {
    if (svm.kind == MemoryKind::FineSvm) return;
    u8* const host = const_cast<u8*>(svm.start);
    if (!to_host) std::memcpy(card_bytes(host), host, svm.size);
    mprotect(host, svm.size, to_host ? PROT_READ | PROT_WRITE : PROT_NONE);
    if (to_host) std::memcpy(host, card_bytes(host), svm.size);
  });
}

void add_svm() {
  calls.clSVMAlloc = allocate_svm;
  calls.clSVMFree = [](auto, void* memory) {
    remove_allocation(memory);
    release(memory);
  };
  calls.clEnqueueSVMMemcpy = [](auto queue, cl_bool blocking, void* to, const void* from,
                                size_t size, WAITS) {
    return copy(queue, blocking, EVENTS, card_bytes(to), card_bytes(from), size);
  };
  calls.clEnqueueSVMMemFill = [](auto queue, void* to, const void* pattern, size_t unit,
                                 size_t size, WAITS) {
    return fill(queue, EVENTS, card_bytes(to), pattern, unit, size);
  };
  calls.clEnqueueSVMMap = [](auto queue, cl_bool blocking, auto, void* address, auto, WAITS) {
    return map_svm(queue, blocking, EVENTS, address, true);
  };
  calls.clEnqueueSVMUnmap = [](auto queue, void* address, WAITS) {
    return map_svm(queue, false, EVENTS, address, false);
  };
}

} // namespace

void add_memory_calls() {
  calls.clCreateBuffer = create_buffer;
  calls.clCreateSubBuffer = create_sub_buffer;
  calls.clGetMemObjectInfo = [](cl_mem buffer, cl_mem_info what, ASKED) {
    return what == CL_MEM_SIZE ? ANSWER(buffer->size) : CL_INVALID_VALUE;
  };
  calls.clRetainMemObject = [](cl_mem buffer) {
    ++buffer->references;
    return CL_SUCCESS;
  };
  calls.clReleaseMemObject = release_buffer;
  add_svm();
  add_copies();
  add_mappings();
}

} // namespace gfx
