#include "runtime_shim/commands/transfer.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/memory/copy_kernel.h"
#include "runtime_shim/memory/staging.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/queue/enqueue.h"

#include <array>
#include <cstring>
#include <optional>

namespace cuport::runtime {
namespace {

// An asynchronous upload of pageable memory is staged up to this size, and waits above it.
constexpr std::size_t kLargestStaged = 1 << 20;

// What passes through device memory on its way does so in parts of up to this size.
constexpr std::size_t kLargestRelayed = 64 << 20;

constexpr std::size_t kFillWidth = 16, kSmallestWideFill = 4096;

using Triple = std::array<std::size_t, 3>;

// One end of a transfer: in a buffer, or else at a host address.
struct Side {
  AllocationPointer allocation; // Null for pageable memory.
  cl_mem buffer = nullptr;
  std::size_t offset = 0;
  std::byte* host = nullptr;
  std::size_t row_pitch = 0, slice_pitch = 0;

  bool is_dense(const cudaExtent& box) const {
    return row_pitch == box.width && slice_pitch == box.width * box.height;
  }
  bool host_can_look() const { return !allocation || allocation->kind != MemoryKind::Device; }
  bool is_reached_from(const Device& device) const {
    return allocation && runtime::is_reached_from(device, *allocation);
  }
  bool is_paged_on(const Device& device) const {
    return is_reached_from(device) && allocation->is_paged();
  }
  // As kernels find it.
  Strided strided() const {
    return {host ? host : allocation->storage.address + (offset - allocation->storage.offset),
            row_pitch, slice_pitch};
  }
  Triple origin() const {
    return {offset % row_pitch, offset % slice_pitch / row_pitch, offset / slice_pitch};
  }
};

std::size_t volume(const cudaExtent& box) { return box.width * box.height * box.depth; }
bool is_empty(const cudaExtent& box) { return !box.width || !box.height || !box.depth; }

// a * b + c
std::size_t checked(std::size_t a, std::size_t b, std::size_t c = 0) {
  std::size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result));
  return result;
}

Side dense_side(const cudaExtent& box, cl_mem buffer, std::byte* host) {
  return {nullptr, buffer, 0, host, box.width, box.width * box.height};
}

bool is_in_buffer(const Allocation& allocation) {
  if (allocation.takes_turns()) return allocation.turn.is_devices;
  return allocation.storage.buffer &&
         (allocation.kind == MemoryKind::Device || allocation.kind == MemoryKind::Managed);
}

Side locate(const Strided& where, const cudaExtent& box, bool must_be_allocated) {
  require(where.start != nullptr);
  Side side;
  side.row_pitch = box.height > 1 || box.depth > 1 ? where.row_pitch : box.width;
  if (box.height == 1 && box.depth > 1) side.row_pitch = where.slice_pitch;
  require(side.row_pitch >= box.width, cudaErrorInvalidPitchValue);
  const std::size_t rows = checked(side.row_pitch, box.height);
  side.slice_pitch = box.depth > 1 ? where.slice_pitch : rows;
  require(side.slice_pitch >= rows && side.slice_pitch % side.row_pitch == 0);
  const std::size_t span =
      checked(side.slice_pitch, box.depth - 1, checked(side.row_pitch, box.height - 1, box.width));

  const Place place = find_place(where.start);
  require(place ? place.holds(span) : !must_be_allocated);
  side.allocation = place.allocation;
  if (!place) {
    side.host = static_cast<std::byte*>(const_cast<void*>(where.start));
  } else if (is_in_buffer(*place.allocation)) {
    side.buffer = place.allocation->storage.buffer;
    side.offset = place.allocation->storage.offset + place.offset;
  } else {
    side.host = place.allocation->start + place.offset;
  }
  return side;
}

template <class Action> void each_row(const cudaExtent& box, const Action& action) {
  for (std::size_t z = 0; z < box.depth; ++z)
    for (std::size_t y = 0; y < box.height; ++y)
      action(
          [=](const Side& side) { return side.host + z * side.slice_pitch + y * side.row_pitch; });
}

void copy_on_host(const Side& to, const Side& from, const cudaExtent& box) {
  each_row(box, [&](const auto& row) { std::memmove(row(to), row(from), box.width); });
}

// Between a buffer and the host, in either direction.
cl_int enqueue_transfer(cl_command_queue queue, const Side& to, const Side& from,
                        const cudaExtent& box, cl_bool blocks) {
  const Side& device = to.buffer ? to : from;
  const Side& host = to.buffer ? from : to;
  const auto dense = [&](auto enqueue) {
    return enqueue(queue, device.buffer, blocks, device.offset, volume(box), host.host, 0, nullptr,
                   nullptr);
  };
  const auto strided = [&](auto enqueue) {
    const Triple region{box.width, box.height, box.depth};
    return enqueue(queue, device.buffer, blocks, device.origin().data(), Triple{}.data(),
                   region.data(), device.row_pitch, device.slice_pitch, host.row_pitch,
                   host.slice_pitch, host.host, 0, nullptr, nullptr);
  };
  if (to.is_dense(box) && from.is_dense(box))
    return to.buffer ? dense(clEnqueueWriteBuffer) : dense(clEnqueueReadBuffer);
  return to.buffer ? strided(clEnqueueWriteBufferRect) : strided(clEnqueueReadBufferRect);
}

bool is_far(const Stream& stream, const Side& side, const cudaExtent& box) {
  return side.allocation &&
         runtime::is_far(stream.device(), side.offset + side.slice_pitch * box.depth);
}

void copy_on_device(Stream& stream, const Side& to, const Side& from, const cudaExtent& box) {
  const bool is_dense = to.is_dense(box) && from.is_dense(box);
  const std::size_t distance = std::max(to.offset, from.offset) - std::min(to.offset, from.offset);
  // Within one buffer, and so within one slab, OpenCL takes neither overlap nor unequal pitches.
  const bool needs_two_steps = to.buffer == from.buffer && (!is_dense || distance < volume(box));
  if (to.allocation && from.allocation && (is_far(stream, to, box) || is_far(stream, from, box))) {
    if (!needs_two_steps) return copy_by_kernel(stream, to.strided(), from.strided(), box);
    const Relay relay(stream, volume(box));
    const Strided between{relay.storage().address, box.width, box.width * box.height};
    copy_by_kernel(stream, between, from.strided(), box);
    return copy_by_kernel(stream, to.strided(), between, box);
  }
  if (needs_two_steps) {
    const ClMemory between = make_buffer(stream.device(), volume(box));
    copy_on_device(stream, dense_side(box, between.get(), nullptr), from, box);
    return copy_on_device(stream, to, dense_side(box, between.get(), nullptr), box);
  }
  const Triple region{box.width, box.height, box.depth};
  check(is_dense ? clEnqueueCopyBuffer(stream.queue(), from.buffer, to.buffer, from.offset,
                                       to.offset, volume(box), 0, nullptr, nullptr)
                 : clEnqueueCopyBufferRect(stream.queue(), from.buffer, to.buffer,
                                           from.origin().data(), to.origin().data(), region.data(),
                                           from.row_pitch, from.slice_pitch, to.row_pitch,
                                           to.slice_pitch, 0, nullptr, nullptr),
        "copy device memory");
}

void fill_on_device(Stream& stream, const Side& to, int value, const cudaExtent& box) {
  if (is_far(stream, to, box)) return fill_by_kernel(stream, to.strided(), value, box);
  if (!to.is_dense(box)) {
    const ClMemory filled = make_buffer(stream.device(), volume(box));
    fill_on_device(stream, dense_side(box, filled.get(), nullptr), value, box);
    return copy_on_device(stream, to, dense_side(box, filled.get(), nullptr), box);
  }
  std::array<std::uint8_t, kFillWidth> pattern{};
  pattern.fill(static_cast<std::uint8_t>(value));
  const auto fill_range = [&](std::size_t start, std::size_t end, std::size_t width) {
    if (start == end) return;
    check(clEnqueueFillBuffer(stream.queue(), to.buffer, pattern.data(), width, start, end - start,
                              0, nullptr, nullptr),
          "fill device memory");
  };
  // A wide pattern is several times faster, so only the ragged ends go byte by byte.
  const std::size_t end = to.offset + volume(box);
  const std::size_t first = (to.offset + kFillWidth - 1) / kFillWidth * kFillWidth;
  const std::size_t last = end / kFillWidth * kFillWidth;
  if (volume(box) < kSmallestWideFill) return fill_range(to.offset, end, 1);
  fill_range(to.offset, first, 1);
  fill_range(first, last, kFillWidth);
  fill_range(last, end, 1);
}

void upload_staged(Stream& stream, const Side& to, const Side& from, const cudaExtent& box) {
  const auto staged = std::make_shared_for_overwrite<std::byte[]>(volume(box));
  const Side stage = dense_side(box, nullptr, staged.get());
  copy_on_host(stage, from, box);
  check(enqueue_transfer(stream.queue(), to, stage, box, CL_FALSE), "copy to the device");
  stream.keep_until(stream.mark(), staged);
}

// What is left to do once a copy has been enqueued.
enum class Remainder : std::uint8_t { Nothing, Wait, Settle };

// Drivers take long over each wait, so there is only one: a read blocks, and a small write does
// not.
Remainder transfer_unlocked(Stream& stream, const Side& to, const Side& from,
                            const cudaExtent& box) {
  require(!in_host_task(), cudaErrorNotPermitted);
  const bool blocks = !to.buffer || volume(box) > kLargestStaged;
  cl_int status = CL_SUCCESS;
  {
    const Unlocked unlocked;
    status = enqueue_transfer(stream.queue(), to, from, box, blocks ? CL_TRUE : CL_FALSE);
  }
  check_execution(stream.device(), status);
  return to.buffer ? Remainder::Wait : Remainder::Settle;
}

// Every buffer is the stream's device's.
Remainder enqueue_copy(Stream& stream, const Side& to, const Side& from, const cudaExtent& box,
                       Call call) {
  const bool is_synchronous = call == Call::Synchronous;
  if (!to.buffer && !from.buffer) return Remainder::Wait;
  if (to.buffer && from.buffer) {
    copy_on_device(stream, to, from, box);
    const bool host_can_look = to.host_can_look() || from.host_can_look();
    return is_synchronous && host_can_look ? Remainder::Wait : Remainder::Nothing;
  }
  if (!is_synchronous && to.allocation && from.allocation)
    check(enqueue_transfer(stream.queue(), to, from, box, CL_FALSE), "start a copy");
  else if (!is_synchronous && to.buffer && volume(box) <= kLargestStaged)
    upload_staged(stream, to, from, box);
  else
    return transfer_unlocked(stream, to, from, box);
  return Remainder::Nothing;
}

void copy_in(Stream& stream, const Side& to, const Side& from, const cudaExtent& box, Call call) {
  Remainder remainder = Remainder::Nothing;
  std::uint64_t before = 0;
  {
    Submission submission(stream);
    submission.use_in_place(to.allocation, true);
    submission.use_in_place(from.allocation, false);
    before = stream.position();
    remainder = enqueue_copy(stream, to, from, box, call);
  }
  // Unless another thread has added to the stream meanwhile, a blocking read has emptied it.
  if (remainder == Remainder::Settle && stream.position() == before + 1)
    stream.note_finished(before + 1);
  if (remainder != Remainder::Nothing) synchronize(stream);
  if (to.buffer || from.buffer) return;
  const Unlocked unlocked;
  copy_on_host(to, from, box);
}

// For a side that the driver's own commands cannot serve. Pages stay in the device.
void copy_with_kernel(Stream& stream, const Side& to, const Side& from, const cudaExtent& box,
                      Call call) {
  const Device& device = stream.device();
  const auto by_kernel = [&](const Strided& target, const Strided& source) {
    const Submission submission(stream);
    copy_by_kernel(stream, target, source, box);
  };
  if (to.is_reached_from(device) && from.is_reached_from(device)) {
    by_kernel(to.strided(), from.strided());
  } else {
    const Relay relay(stream, volume(box));
    Side between = dense_side(box, relay.storage().buffer, nullptr);
    between.offset = relay.storage().offset;
    const Strided address{relay.storage().address, between.row_pitch, between.slice_pitch};
    if (to.is_reached_from(device)) {
      copy_in(stream, between, from, box, call);
      by_kernel(to.strided(), address);
    } else {
      by_kernel(address, from.strided());
      copy_in(stream, to, between, box, call);
    }
  }
  if (call == Call::Synchronous) synchronize(stream);
}

bool needs_kernel(const Stream& stream, const Side& to, const Side& from, const cudaExtent& box) {
  const Device& device = stream.device();
  if (to.is_paged_on(device) || from.is_paged_on(device)) return true;
  // Only plain reads and writes get far offsets right. copy_on_device sees to its own.
  if ((to.buffer && from.buffer) || (to.is_dense(box) && from.is_dense(box))) return false;
  const Side& side = to.buffer ? to : from;
  return side.buffer && side.is_reached_from(device) && is_far(stream, side, box);
}

// Halves the box along its outermost axis, so that a relay stays small.
void copy_in_halves(const Strided& to, const Strided& from, const cudaExtent& box,
                    cudaMemcpyKind kind, cudaStream_t handle, Call call) {
  const auto axis = box.depth > 1    ? &cudaExtent::depth
                    : box.height > 1 ? &cudaExtent::height
                                     : &cudaExtent::width;
  cudaExtent first = box, second = box;
  first.*axis /= 2;
  second.*axis -= first.*axis;
  const auto rest = [&](Strided side) {
    const std::size_t step = box.depth > 1 ? side.slice_pitch : box.height > 1 ? side.row_pitch : 1;
    side.start = static_cast<const std::byte*>(side.start) + first.*axis * step;
    return side;
  };
  copy(to, from, first, kind, handle, call);
  copy(rest(to), rest(from), second, kind, handle, call);
}

// Whether the stream's commands cannot name the memory, or cannot keep its turns.
bool is_foreign(const AllocationPointer& allocation, const Stream& stream) {
  return allocation && &allocation->device != &stream.device() &&
         (is_in_buffer(*allocation) || allocation->sharing != Sharing::Coherent);
}

// Each device has a context of its own, so the bytes pass through the host.
void copy_across(Stream& stream, const Strided& to, const Strided& from, const cudaExtent& box) {
  synchronize(stream);
  const auto staged = std::make_unique_for_overwrite<std::byte[]>(volume(box));
  const Side stage = dense_side(box, nullptr, staged.get());
  const auto stream_of = [&](const Side& side) {
    return is_foreign(side.allocation, stream) ? legacy_stream(side.allocation->device)
                                               : stream.shared_from_this();
  };
  const Side source = locate(from, box, false);
  copy_in(*stream_of(source), stage, source, box, Call::Synchronous);
  const Side target = locate(to, box, false);
  copy_in(*stream_of(target), target, stage, box, Call::Synchronous);
}

} // namespace

void copy(const Strided& to, const Strided& from, const cudaExtent& extent, cudaMemcpyKind kind,
          cudaStream_t handle, Call call) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  const StreamPointer stream = find_stream(handle);
  if (is_empty(extent)) return;
  const bool both = kind == cudaMemcpyDeviceToDevice;
  const Side target = locate(to, extent, both || kind == cudaMemcpyHostToDevice);
  const Side source = locate(from, extent, both || kind == cudaMemcpyDeviceToHost);
  if (is_foreign(target.allocation, *stream) || is_foreign(source.allocation, *stream))
    copy_across(*stream, to, from, extent);
  else if (!needs_kernel(*stream, target, source, extent))
    copy_in(*stream, target, source, extent, call);
  else if (volume(extent) > kLargestRelayed &&
           !(target.is_reached_from(stream->device()) && source.is_reached_from(stream->device())))
    copy_in_halves(to, from, extent, kind, handle, call);
  else
    copy_with_kernel(*stream, target, source, extent, call);
}

void fill(const Strided& to, int value, const cudaExtent& extent, cudaStream_t handle, Call call) {
  StreamPointer stream = find_stream(handle);
  if (is_empty(extent)) return;
  Side target = locate(to, extent, true);
  const bool is_across = is_foreign(target.allocation, *stream);
  if (is_across) {
    synchronize(*stream);
    stream = legacy_stream(target.allocation->device);
    target = locate(to, extent, true);
  }
  const bool is_paged = target.is_paged_on(stream->device());
  const bool on_host = !target.buffer && !is_paged;
  {
    Submission submission(*stream);
    submission.use_in_place(target.allocation, true);
    if (target.buffer) fill_on_device(*stream, target, value, extent);
    if (is_paged) fill_by_kernel(*stream, target.strided(), value, extent);
  }
  if (is_across || on_host || (call == Call::Synchronous && target.host_can_look()))
    synchronize(*stream);
  if (on_host)
    each_row(extent, [&](const auto& row) { std::memset(row(target), value, extent.width); });
}

} // namespace cuport::runtime
