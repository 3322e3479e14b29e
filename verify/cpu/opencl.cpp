#include "verify/cpu/opencl.h"

#include "runtime_shim/include/cuport/tools/reference.h"

#include <unistd.h>

#include <array>
#include <cstring>
#include <map>

namespace cuport::reference {
namespace {

using Table = std::map<std::string_view, void*>;
using Sizes = std::array<std::size_t, 3>;

// A lambda may end its parameters with `auto...` where it needs no more of them.
#define PROVIDE(name, ...) table[#name] = reinterpret_cast<void*>(decltype (&name)(__VA_ARGS__))

// The one platform, device, context, program and kernel.
template <class Handle> Handle the_only() {
  static char object = 0;
  return reinterpret_cast<Handle>(&object);
}

template <class T> T made(T object, cl_int* status) {
  if (status) *status = CL_SUCCESS;
  return object;
}

template <class Handle> cl_int list_one(Handle* handles, cl_uint* count) {
  if (handles) *handles = the_only<Handle>();
  if (count) *count = 1;
  return CL_SUCCESS;
}

// Where the answer to a query goes.
struct Answer {
  std::size_t room;
  void* to;
  std::size_t* size;

  cl_int bytes(const void* from, std::size_t count) const {
    if (to && room < count) return CL_INVALID_VALUE;
    if (to) std::memcpy(to, from, count);
    if (size) *size = count;
    return CL_SUCCESS;
  }
  cl_int operator()(const char* text) const { return bytes(text, std::strlen(text) + 1); }
  template <class T> cl_int operator()(const T& value) const { return bytes(&value, sizeof value); }
};

// Programs shape their launches by these, so all but the size of memory are the same everywhere.
cl_int describe_device(cl_device_info what, const Answer& answer) {
  const cl_ulong memory = cl_ulong(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  switch (what) {
  case CL_DEVICE_NAME: return answer(kDeviceName);
  case CL_DEVICE_PLATFORM: return answer(the_only<cl_platform_id>());
  case CL_DEVICE_TYPE: return answer(cl_device_type{CL_DEVICE_TYPE_CPU});
  case CL_DEVICE_MAX_COMPUTE_UNITS: return answer(cl_uint{8});
  case CL_DEVICE_MAX_CLOCK_FREQUENCY: return answer(cl_uint{1000});
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return answer(std::size_t{1024});
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: return answer(Sizes{1024, 1024, 1024});
  case CL_DEVICE_DOUBLE_FP_CONFIG: return answer(cl_device_fp_config{CL_FP_FMA});
  // The recorder and the replay need room for their copies.
  case CL_DEVICE_GLOBAL_MEM_SIZE:
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return answer(memory / 2);
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return answer(cl_ulong{64 << 10});
  case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return answer(cl_ulong{4 << 20});
  case CL_DEVICE_LOCAL_MEM_SIZE: return answer(cl_ulong{227 << 10});
  case CL_DEVICE_HOST_UNIFIED_MEMORY: return answer(cl_bool{CL_TRUE});
  case CL_DEVICE_SVM_CAPABILITIES:
    return answer(cl_device_svm_capabilities{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                                             CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                                             CL_DEVICE_SVM_ATOMICS});
  default: return CL_INVALID_VALUE;
  }
}

void provide_objects(Table& table) {
  const auto succeed = [](auto...) { return CL_SUCCESS; };
  const auto retain = [](auto* object) { return object->retain(), CL_SUCCESS; };
  const auto release = [](auto* object) { return object->release(), CL_SUCCESS; };
  PROVIDE(clGetPlatformIDs, [](cl_uint, auto... list) { return list_one(list...); });
  PROVIDE(clGetDeviceIDs, [](auto, auto, auto, auto... list) { return list_one(list...); });
  PROVIDE(clGetPlatformInfo, [](auto, auto, auto... to) { return Answer{to...}(kPlatformName); });
  PROVIDE(clGetDeviceInfo,
          [](auto, auto what, auto... to) { return describe_device(what, {to...}); });
  PROVIDE(clCreateContext, [](auto, auto, auto, auto, auto, cl_int* status) {
    return made(the_only<cl_context>(), status);
  });
  PROVIDE(clCreateProgramWithSource, [](auto, auto, auto, auto, cl_int* status) {
    return made(the_only<cl_program>(), status);
  });
  PROVIDE(clCreateKernel,
          [](auto, auto, cl_int* status) { return made(the_only<cl_kernel>(), status); });
  PROVIDE(clCreateCommandQueue,
          [](auto, auto, auto, cl_int* status) { return made(_cl_command_queue::make(), status); });
  PROVIDE(clBuildProgram, succeed);
  PROVIDE(clFlush, succeed);
  PROVIDE(clRetainCommandQueue, retain);
  PROVIDE(clReleaseCommandQueue, release);
  PROVIDE(clRetainEvent, retain);
  PROVIDE(clReleaseEvent, release);
  PROVIDE(clRetainMemObject, retain);
  PROVIDE(clReleaseMemObject, release);
}

// The last parameters of every command.
struct Ordering {
  cl_uint count;
  const cl_event* after;
  cl_event* event;
};

cl_int enqueue(cl_command_queue queue, bool blocks, const Ordering& order,
               std::function<void()> work) {
  QueueLock lock = lock_queues();
  submit(lock, queue, std::move(work), order.event, {order.after, order.count});
  if (blocks) finish(lock, queue);
  return CL_SUCCESS;
}

void provide_events(Table& table) {
  const auto mark = [](auto queue, auto... order) { return enqueue(queue, false, {order...}, {}); };
  PROVIDE(clEnqueueMarkerWithWaitList, mark);
  PROVIDE(clEnqueueBarrierWithWaitList, mark);
  PROVIDE(clFinish, [](cl_command_queue queue) {
    QueueLock lock = lock_queues();
    finish(lock, queue);
    return CL_SUCCESS;
  });
  PROVIDE(clWaitForEvents, [](cl_uint count, const cl_event* events) {
    wait_for({events, count});
    return CL_SUCCESS;
  });
  PROVIDE(clCreateUserEvent, [](auto, cl_int* status) { return made(_cl_event::make(), status); });
  PROVIDE(clSetUserEventStatus, [](cl_event event, auto) {
    complete(event);
    return CL_SUCCESS;
  });
  PROVIDE(clGetEventInfo, [](cl_event event, cl_event_info what, auto... to) {
    const cl_int state = event->end_time != 0 ? CL_COMPLETE : CL_SUBMITTED;
    return what == CL_EVENT_COMMAND_EXECUTION_STATUS ? Answer{to...}(state) : CL_INVALID_VALUE;
  });
  PROVIDE(clGetEventProfilingInfo, [](cl_event event, auto, auto... to) {
    const cl_ulong time = event->end_time;
    return time != 0 ? Answer{to...}(time) : CL_PROFILING_INFO_NOT_AVAILABLE;
  });
}

void provide_memory(Table& table) {
  static auto& shared = *new std::map<void*, Mapping>; // The shim's lock guards it.
  PROVIDE(clSVMAlloc, [](auto, auto, std::size_t bytes, auto) -> void* {
    try {
      Mapping memory(bytes, /*guarded=*/true);
      return shared.emplace(memory.data(), std::move(memory)).first->first;
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  });
  PROVIDE(clSVMFree, [](auto, void* address) { shared.erase(address); });
  PROVIDE(clCreateBuffer, [](auto, auto, std::size_t bytes, void* host, cl_int* status) -> cl_mem {
    try {
      Mapping own = host ? Mapping() : Mapping(bytes, /*guarded=*/false);
      const cl_mem buffer = _cl_mem::make();
      buffer->data = host ? static_cast<std::byte*>(host) : own.data();
      buffer->own = std::move(own);
      return made(buffer, status);
    } catch (const std::bad_alloc&) {
      return nullptr;
    }
  });
}

// One end of a copy: a box in a buffer, or at a host address.
struct End {
  End(cl_mem memory, std::size_t offset) : start(memory->data + offset), buffer(memory->hold()) {}
  explicit End(const void* host) : start(static_cast<std::byte*>(const_cast<void*>(host))) {}

  End in_box(const std::size_t* origin, std::size_t row, std::size_t slice) && {
    start += origin[0] + origin[1] * row + origin[2] * slice;
    row_pitch = row;
    slice_pitch = slice;
    return std::move(*this);
  }
  std::byte* row(std::size_t y, std::size_t z) const {
    return start + y * row_pitch + z * slice_pitch;
  }

  std::byte* start;
  std::shared_ptr<_cl_mem> buffer;
  std::size_t row_pitch = 0, slice_pitch = 0;
};

cl_int copy(cl_command_queue queue, bool blocks, const End& to, const End& from, const Sizes& box,
            const Ordering& order) {
  return enqueue(queue, blocks, order, [=] {
    for (std::size_t z = 0; z < box[2]; ++z)
      for (std::size_t y = 0; y < box[1]; ++y) std::memmove(to.row(y, z), from.row(y, z), box[0]);
  });
}

void provide_copies(Table& table) {
  using Size = std::size_t;
  const auto dense = [](auto queue, cl_mem buffer, cl_bool blocks, Size offset, Size bytes,
                        auto* host, auto... order) {
    End to(buffer, offset), from(static_cast<const void*>(host));
    if (std::is_same_v<decltype(host), void*>) std::swap(to, from);
    return copy(queue, blocks, to, from, {bytes, 1, 1}, {order...});
  };
  const auto boxed = [](auto queue, cl_mem buffer, cl_bool blocks, auto origin, auto host_origin,
                        auto box, Size row, Size slice, Size host_row, Size host_slice, auto* host,
                        auto... order) {
    End to = End(buffer, 0).in_box(origin, row, slice);
    End from = End(static_cast<const void*>(host)).in_box(host_origin, host_row, host_slice);
    if (std::is_same_v<decltype(host), void*>) std::swap(to, from);
    return copy(queue, blocks, to, from, {box[0], box[1], box[2]}, {order...});
  };
  PROVIDE(clEnqueueReadBuffer, dense);
  PROVIDE(clEnqueueWriteBuffer, dense);
  PROVIDE(clEnqueueReadBufferRect, boxed);
  PROVIDE(clEnqueueWriteBufferRect, boxed);
  PROVIDE(clEnqueueCopyBuffer, [](auto queue, cl_mem from, cl_mem to, Size from_offset,
                                  Size to_offset, Size bytes, auto... order) {
    return copy(queue, false, End(to, to_offset), End(from, from_offset), {bytes, 1, 1},
                {order...});
  });
  PROVIDE(clEnqueueCopyBufferRect,
          [](auto queue, cl_mem from, cl_mem to, auto from_origin, auto to_origin, auto box,
             Size from_row, Size from_slice, Size to_row, Size to_slice, auto... order) {
            return copy(queue, false, End(to, 0).in_box(to_origin, to_row, to_slice),
                        End(from, 0).in_box(from_origin, from_row, from_slice),
                        {box[0], box[1], box[2]}, {order...});
          });
  // The shim's patterns are one byte, repeated.
  PROVIDE(clEnqueueFillBuffer, [](auto queue, cl_mem buffer, const void* pattern, Size width,
                                  Size offset, Size bytes, auto... order) {
    const std::string unit(static_cast<const char*>(pattern), width);
    return enqueue(queue, false, {order...}, [to = End(buffer, offset), unit, bytes] {
      if (unit.find_first_not_of(unit[0]) == std::string::npos)
        return void(std::memset(to.start, unit[0], bytes));
      for (Size at = 0; at < bytes; at += unit.size())
        std::memcpy(to.start + at, unit.data(), unit.size());
    });
  });
}

#undef PROVIDE

} // namespace

void* opencl_function(std::string_view name) {
  static const Table& table = *[] {
    auto* all = new Table;
    for (const auto provide : {provide_objects, provide_events, provide_memory, provide_copies})
      provide(*all);
    return all;
  }();
  const auto found = table.find(name);
  return found == table.end() ? nullptr : found->second;
}

} // namespace cuport::reference
