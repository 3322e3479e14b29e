#include "runtime_shim/queue/enqueue.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/queue/host_task.h"

#include <sys/mman.h>

#include <algorithm>
#include <thread>

namespace cuport::runtime {
namespace {

cl_int state_of(const ClEvent& event) {
  cl_int state = CL_COMPLETE;
  const cl_int status =
      clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
  return status == CL_SUCCESS ? state : status;
}

Triple origin_of(const Region& box) {
  return {box.offset % box.row_pitch, box.offset % box.slice_pitch / box.row_pitch,
          box.offset / box.slice_pitch};
}

cl_int read(cl_command_queue queue, BufferRef buffer, cl_bool blocks, std::size_t offset,
            std::size_t bytes, void* to) {
  if (const std::byte* const from = buffer.bare_address())
    return clEnqueueSVMMemcpy(queue, blocks, to, from + offset, bytes, 0, nullptr, nullptr);
  return clEnqueueReadBuffer(queue, buffer.handle(), blocks, offset, bytes, to, 0, nullptr,
                             nullptr);
}

cl_int write(cl_command_queue queue, BufferRef buffer, cl_bool blocks, std::size_t offset,
             std::size_t bytes, const void* from, cl_event* event = nullptr) {
  if (std::byte* const to = buffer.bare_address())
    return clEnqueueSVMMemcpy(queue, blocks, to + offset, from, bytes, 0, nullptr, event);
  return clEnqueueWriteBuffer(queue, buffer.handle(), blocks, offset, bytes, from, 0, nullptr,
                              event);
}

struct Traps : std::vector<ClEvent> {};

// Another thread is lent to the driver, and this one only looks.
cl_int wait_from_afar(const ClEvent& event) {
  std::thread([event] {
    const cl_event raw = event.get();
    clWaitForEvents(1, &raw);
  }).detach();
  while (!has_ended(event)) std::this_thread::sleep_for(std::chrono::microseconds(20));
  return failure_of(event);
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

cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, std::span<const std::size_t> items,
                      const std::size_t* group, const std::size_t* offset, cl_event* event) {
  return clEnqueueNDRangeKernel(queue, kernel, items.size(), offset, items.data(), group, 0,
                                nullptr, event);
}

cl_int enqueue_transfer(cl_command_queue queue, const Region& to, const Region& from,
                        const cudaExtent& box, cl_bool blocks) {
  const Region& device = to.buffer ? to : from;
  const Region& host = to.buffer ? from : to;
  const auto strided = [&](auto enqueue) {
    const Triple region{box.width, box.height, box.depth};
    return enqueue(queue, device.buffer.handle(), blocks, origin_of(device).data(), Triple{}.data(),
                   region.data(), device.row_pitch, device.slice_pitch, host.row_pitch,
                   host.slice_pitch, host.host, 0, nullptr, nullptr);
  };
  if (to.is_dense(box) && from.is_dense(box))
    return to.buffer ? write(queue, to.buffer, blocks, to.offset, volume(box), from.host)
                     : read(queue, from.buffer, blocks, from.offset, volume(box), to.host);
  return to.buffer ? strided(clEnqueueWriteBufferRect) : strided(clEnqueueReadBufferRect);
}

cl_int enqueue_read(cl_command_queue queue, BufferRef buffer, std::size_t offset, std::size_t bytes,
                    void* to) {
  return read(queue, buffer, CL_FALSE, offset, bytes, to);
}

cl_int enqueue_write(cl_command_queue queue, BufferRef buffer, std::size_t offset,
                     std::size_t bytes, const void* from, cl_event* event) {
  return write(queue, buffer, CL_FALSE, offset, bytes, from, event);
}

cl_int enqueue_copy(cl_command_queue queue, const Region& to, const Region& from,
                    const cudaExtent& box) {
  const bool is_dense = to.is_dense(box) && from.is_dense(box);
  if (is_dense && to.buffer.bare_address() && from.buffer.bare_address())
    return write(queue, to.buffer, CL_FALSE, to.offset, volume(box),
                 from.buffer.bare_address() + from.offset);
  if (is_dense)
    return clEnqueueCopyBuffer(queue, from.buffer.handle(), to.buffer.handle(), from.offset,
                               to.offset, volume(box), 0, nullptr, nullptr);
  const Triple region{box.width, box.height, box.depth};
  return clEnqueueCopyBufferRect(queue, from.buffer.handle(), to.buffer.handle(),
                                 origin_of(from).data(), origin_of(to).data(), region.data(),
                                 from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch, 0,
                                 nullptr, nullptr);
}

cl_int enqueue_copy_to_image(cl_command_queue queue, cl_mem image, const Region& from,
                             const Triple& origin, const Triple& texels) {
  return clEnqueueCopyBufferToImage(queue, from.buffer.handle(), image, from.offset, origin.data(),
                                    texels.data(), 0, nullptr, nullptr);
}

cl_int enqueue_fill(cl_command_queue queue, BufferRef buffer, std::size_t offset, std::size_t bytes,
                    FillPattern value) {
  constexpr std::size_t kWidth = 16, kSmallestWideFill = 4096;
  std::array<std::uint32_t, kWidth / 4> pattern{};
  pattern.fill(value.word);
  const auto fill = [&](std::size_t start, std::size_t end, std::size_t width) {
    if (start == end) return CL_SUCCESS;
    if (std::byte* const to = buffer.bare_address())
      return clEnqueueSVMMemFill(queue, to + start, pattern.data(), width, end - start, 0, nullptr,
                                 nullptr);
    return clEnqueueFillBuffer(queue, buffer.handle(), pattern.data(), width, start, end - start, 0,
                               nullptr, nullptr);
  };
  const std::size_t end = offset + bytes;
  if (bytes < kSmallestWideFill) return fill(offset, end, value.element_size);
  // A wide pattern is several times faster, so only the ragged ends go element by element.
  const std::size_t first = (offset + kWidth - 1) / kWidth * kWidth, last = end / kWidth * kWidth;
  if (const cl_int status = fill(offset, first, value.element_size)) return status;
  if (const cl_int status = fill(first, last, kWidth)) return status;
  return fill(last, end, value.element_size);
}

cl_int enqueue_svm_map(cl_command_queue queue, void* start, std::size_t bytes, cl_bool blocks,
                       cl_event* event) {
  return clEnqueueSVMMap(queue, blocks, CL_MAP_READ | CL_MAP_WRITE, start, bytes, 0, nullptr,
                         event);
}

cl_int enqueue_svm_unmap(cl_command_queue queue, void* start, cl_event* event) {
  return clEnqueueSVMUnmap(queue, start, 0, nullptr, event);
}

cl_int enqueue_marker(cl_command_queue queue, cl_event* event) {
  return clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
}

void read_now(const Device& device, BufferRef buffer, std::size_t offset, std::size_t bytes,
              void* to) {
  check(read(device.service_queue(), buffer, CL_TRUE, offset, bytes, to), "read device memory");
}

void write_now(const Device& device, BufferRef buffer, std::size_t offset, std::size_t bytes,
               const void* from) {
  check(write(device.service_queue(), buffer, CL_TRUE, offset, bytes, from), "write device memory");
  check(clFinish(device.service_queue()), "write device memory");
}

std::shared_ptr<void> map_buffer(const Device& device, const ClMemory& buffer, std::size_t bytes) {
  const cl_command_queue queue = device.service_queue();
  void* const mapped = clEnqueueMapBuffer(queue, buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                          0, bytes, 0, nullptr, nullptr, nullptr);
  if (!mapped) return nullptr;
  return {mapped, [queue, buffer](void* address) {
            clEnqueueUnmapMemObject(queue, buffer.get(), address, 0, nullptr, nullptr);
            clFinish(queue);
          }};
}

std::shared_ptr<void> pin_memory(const Device& device, std::size_t bytes, void* host) {
  const ClMemory buffer(clCreateBuffer(device.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                       bytes, host, nullptr));
  if (!buffer) return nullptr;
  // Making the buffer pins its pages. Mapping it would also take as much of the card's memory, so
  // that is done only to make sure of a small one, which the driver may treat apart.
  constexpr std::size_t kLargestMapped = 1 << 20;
  if (bytes <= kLargestMapped) return map_buffer(device, buffer, bytes);
  return {host, [buffer](void*) {}};
}

std::shared_ptr<void> pinned_host_pages(const Device& device, std::size_t bytes) {
  // Shared pages stay where they are when the process forks.
  void* const start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (start == MAP_FAILED) return nullptr;
  struct Pinned {
    std::shared_ptr<void> pages, pin;
  };
  const std::shared_ptr<void> pages(start, [bytes](void* address) { munmap(address, bytes); });
  const auto pinned = std::make_shared<Pinned>(Pinned{pages, pin_memory(device, bytes, start)});
  return pinned->pin ? std::shared_ptr<void>(pinned, start) : nullptr;
}

void run_group_now(const Device& device, cl_kernel kernel, std::size_t items) {
  check(enqueue_kernel(device.service_queue(), kernel, {&items, 1}, &items), "launch a kernel");
  check(clFinish(device.service_queue()), "run a kernel");
}

cl_int failure_of(const ClEvent& event) { return std::min(state_of(event), CL_SUCCESS); }

bool has_ended(const ClEvent& event) { return state_of(event) <= CL_COMPLETE; }

std::uint64_t time_of(const ClEvent& event, cl_profiling_info moment) {
  cl_ulong time = 0;
  clGetEventProfilingInfo(event.get(), moment, sizeof time, &time, nullptr);
  return time;
}

void check_execution(Device& device, cl_int status) {
  if (status == CL_SUCCESS) return;
  device.fail(cudaErrorIllegalAddress);
  throw Error(cudaErrorIllegalAddress, "work on " + device.capabilities().name +
                                           " failed (OpenCL status " + std::to_string(status) +
                                           "); most often a kernel has used a bad address");
}

void note_trap(Device& device, ClEvent launch) {
  Traps& traps = device.state<Traps>();
  if (traps.size() == traps.capacity()) std::erase_if(traps, has_ended);
  traps.push_back(std::move(launch));
}

bool has_trap(Device& device) {
  if (!device.capabilities().quirks.borrows_waiting_thread) return false;
  Traps& traps = device.state<Traps>();
  while (!traps.empty() && has_ended(traps.back())) traps.pop_back();
  return !traps.empty();
}

void wait_unlocked(Device& device, ClEvent event) {
  require(!in_host_task(), cudaErrorNotPermitted);
  const cl_event raw = event.get();
  cl_int status = CL_SUCCESS;
  {
    const bool keeps_away = has_trap(device);
    const Unlocked unlocked;
    status = keeps_away ? wait_from_afar(event) : clWaitForEvents(1, &raw);
  }
  check_execution(device, status);
}

} // namespace cuport::runtime
