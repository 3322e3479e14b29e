#include "runtime_shim/commands/transfer.h"

#include "runtime_shim/commands/small_transfer.h"
#include "runtime_shim/memory/copy_kernel.h"
#include "runtime_shim/memory/staging.h"
#include "runtime_shim/memory/submission.h"
#include "runtime_shim/memory/synchronize.h"
#include "runtime_shim/memory/tiny_fill.h"
#include "runtime_shim/opencl/observer.h"
#include "runtime_shim/queue/enqueue.h"

#include <cstring>

namespace cuport::runtime {
namespace {

// An asynchronous upload of pageable memory is staged up to this size, and waits above it.
constexpr std::size_t kLargestStaged = 1 << 20;

// What passes through device memory on its way does so in parts of up to this size.
constexpr std::size_t kLargestThroughDevice = 64 << 20;

// One end of a transfer.
struct Side : Region {
  AllocationPointer allocation; // Null for pageable memory.

  bool host_can_look() const { return !allocation || allocation->kind != MemoryKind::Device; }
  bool is_reached_from(const Device& device) const {
    return allocation && runtime::is_reached_from(device, *allocation);
  }
  bool is_paged_on(const Device& device) const {
    return is_reached_from(device) && allocation->is_paged();
  }
  bool is_bare() const { return buffer.bare_address() != nullptr; }
  // As kernels find it.
  Strided strided() const {
    if (is_bare()) return {buffer.bare_address() + offset, row_pitch, slice_pitch};
    return {host ? host : allocation->storage.address + (offset - allocation->storage.offset),
            row_pitch, slice_pitch};
  }
};

bool is_empty(const cudaExtent& box) { return !box.width || !box.height || !box.depth; }

// a * b + c
std::size_t checked(std::size_t a, std::size_t b, std::size_t c = 0) {
  std::size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result));
  return result;
}

Side dense_side(const cudaExtent& box, BufferRef buffer, std::byte* host) {
  return {{buffer, 0, host, box.width, box.width * box.height}, nullptr};
}

Side dense_side(const cudaExtent& box, const StagingBuffer& staging) {
  Side side = dense_side(box, staging.storage().buffer, nullptr);
  side.offset = staging.storage().offset;
  return side;
}

bool is_in_buffer(const Allocation& allocation) {
  if (allocation.migrates()) return allocation.ownership.device_owns;
  return allocation.storage.buffer &&
         (allocation.kind == MemoryKind::Device || allocation.kind == MemoryKind::Managed);
}

Side locate(const HeldBox& where, const cudaExtent& box, bool must_be_allocated) {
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

  const Place& place = where.place;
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

// Take it before locate(), whose answer depends on which side owns such memory.
std::optional<MigrationLock> lock_if_migrating(const Place& one, const Place& other = {}) {
  if ((one && one.allocation->migrates()) || (other && other.allocation->migrates()))
    return std::make_optional<MigrationLock>();
  return std::nullopt;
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

bool is_far(const Queue& queue, const Side& side, const cudaExtent& box) {
  return side.allocation &&
         runtime::is_far(queue.device(), side.offset + side.slice_pitch * box.depth);
}

void copy_on_device(Queue& queue, const Side& to, const Side& from, const cudaExtent& box) {
  const bool is_dense = to.is_dense(box) && from.is_dense(box);
  const std::size_t distance = std::max(to.offset, from.offset) - std::min(to.offset, from.offset);
  // Within one buffer, and so within one slab, OpenCL takes neither overlap nor unequal pitches.
  const bool needs_two_steps = to.buffer == from.buffer && (!is_dense || distance < volume(box));
  const bool goes_far =
      to.allocation && from.allocation && (is_far(queue, to, box) || is_far(queue, from, box));
  if (goes_far || (to.is_bare() && (!is_dense || needs_two_steps))) {
    if (!needs_two_steps) return copy_by_kernel(queue, to.strided(), from.strided(), box);
    const StagingBuffer staging(queue, volume(box));
    const Strided between{staging.storage().address, box.width, box.width * box.height};
    copy_by_kernel(queue, between, from.strided(), box);
    return copy_by_kernel(queue, to.strided(), between, box);
  }
  if (needs_two_steps) {
    const ClMemory between = make_buffer(queue.device(), volume(box));
    copy_on_device(queue, dense_side(box, between.get(), nullptr), from, box);
    return copy_on_device(queue, to, dense_side(box, between.get(), nullptr), box);
  }
  check(enqueue_copy(queue.handle(), to, from, box), "copy device memory");
}

void fill_on_device(Queue& queue, const Side& to, FillPattern value, const cudaExtent& box) {
  if (is_far(queue, to, box) || (to.is_bare() && !to.is_dense(box)))
    return fill_by_kernel(queue, to.strided(), value, box);
  if (!to.is_dense(box)) {
    const ClMemory filled = make_buffer(queue.device(), volume(box));
    fill_on_device(queue, dense_side(box, filled.get(), nullptr), value, box);
    return copy_on_device(queue, to, dense_side(box, filled.get(), nullptr), box);
  }
  check(enqueue_fill(queue.handle(), to.buffer, to.offset, volume(box), value),
        "fill device memory");
}

void upload_staged(Queue& queue, const Side& to, const Side& from, const cudaExtent& box) {
  const auto staged = std::make_shared_for_overwrite<std::byte[]>(volume(box));
  const Side stage = dense_side(box, nullptr, staged.get());
  copy_on_host(stage, from, box);
  check(enqueue_transfer(queue.handle(), to, stage, box, CL_FALSE), "copy to the device");
  queue.keep_until(queue.mark(), staged);
}

// What is left to do once a copy has been enqueued.
enum class Remainder : std::uint8_t { Nothing, Wait, Settle };

// Drivers take long over each wait, so there is only one: a read blocks, and a small write does
// not.
Remainder transfer_unlocked(Queue& queue, const Side& to, const Side& from, const cudaExtent& box) {
  require(!in_host_task(), cudaErrorNotPermitted);
  const bool blocks = (!to.buffer || volume(box) > kLargestStaged) && !has_trap(queue.device());
  cl_int status = CL_SUCCESS;
  {
    const Unlocked unlocked;
    status = enqueue_transfer(queue.handle(), to, from, box, blocks ? CL_TRUE : CL_FALSE);
  }
  check_execution(queue.device(), status);
  return to.buffer || !blocks ? Remainder::Wait : Remainder::Settle;
}

// Every buffer is the stream's device's.
Remainder start_copy(Queue& queue, const Side& to, const Side& from, const cudaExtent& box,
                     Call call) {
  const bool is_synchronous = call == Call::Synchronous;
  if (!to.buffer && !from.buffer) return Remainder::Wait;
  if (to.buffer && from.buffer) {
    copy_on_device(queue, to, from, box);
    const bool host_can_look = to.host_can_look() || from.host_can_look();
    return is_synchronous && host_can_look ? Remainder::Wait : Remainder::Nothing;
  }
  if (!is_synchronous && to.allocation && from.allocation)
    check(enqueue_transfer(queue.handle(), to, from, box, CL_FALSE), "start a copy");
  else if (!is_synchronous && to.buffer && volume(box) <= kLargestStaged)
    upload_staged(queue, to, from, box);
  else
    return transfer_unlocked(queue, to, from, box);
  return Remainder::Nothing;
}

void copy_in(Queue& queue, const Side& to, const Side& from, const cudaExtent& box, Call call) {
  Remainder remainder = Remainder::Nothing;
  std::uint64_t before = 0;
  {
    Submission submission(queue);
    submission.use_in_place(to.allocation, true);
    submission.use_in_place(from.allocation, false);
    before = queue.position();
    remainder = start_copy(queue, to, from, box, call);
    if (remainder != Remainder::Nothing) submission.skip_flush(); // Waiting does it.
  }
  // Unless another thread has added to the stream meanwhile, a blocking read has emptied it.
  if (remainder == Remainder::Settle && queue.position() == before + 1)
    queue.note_finished(before + 1);
  if (remainder != Remainder::Nothing) synchronize(queue);
  if (to.buffer || from.buffer) return;
  const Unlocked unlocked;
  copy_on_host(to, from, box);
}

bool is_plain_device_memory(const Side& side) {
  return side.buffer && side.allocation && side.allocation->sharing == Sharing::None;
}

// A launch costs less than the driver's own command, but an observer would not count it. And the
// driver must know of a change to a constant variable, which it may hold in a cache.
bool suits_kernel(Queue& queue, const Side& side, const cudaExtent& box) {
  return !observer && volume(box) <= kLargestSmall && is_plain_device_memory(side) &&
         !side.allocation->is_variable &&
         queue.device().addressing() == Addressing::BufferAddresses &&
         has_copy_kernel(queue.device());
}

// False if it is better done in the usual way.
bool copy_small(Queue& queue, const Side& to, const Side& from, const cudaExtent& box, Call call) {
  if (!to.is_dense(box) || !from.is_dense(box)) return false;
  if (to.buffer && from.buffer) {
    if (to.allocation == from.allocation || !suits_kernel(queue, to, box) ||
        !suits_kernel(queue, from, box))
      return false;
    Submission submission(queue);
    copy_by_kernel(queue, to.strided(), from.strided(), box);
    submission.has_only_kernels();
    return true;
  }
  const AllocationPointer& hosts = (to.buffer ? from : to).allocation;
  if (call != Call::Synchronous || observer || in_host_task() || (hosts && hosts->migrates()) ||
      !is_plain_device_memory(to.buffer ? to : from))
    return false;
  // Pinned memory needs no other pages, and CUDA waits for an upload from it.
  if (hosts && !queue.profiles()) return false;
  return transfer_small(queue, to, from, volume(box));
}

// For a side that the driver's own commands cannot serve. Pages stay in the device.
void copy_with_kernel(Queue& queue, const Side& to, const Side& from, const cudaExtent& box,
                      Call call) {
  const Device& device = queue.device();
  const auto by_kernel = [&](const Strided& target, const Strided& source) {
    const Submission submission(queue);
    copy_by_kernel(queue, target, source, box);
  };
  if (to.is_reached_from(device) && from.is_reached_from(device)) {
    by_kernel(to.strided(), from.strided());
  } else {
    const StagingBuffer staging(queue, volume(box));
    const Side between = dense_side(box, staging);
    const Strided address{staging.storage().address, between.row_pitch, between.slice_pitch};
    if (to.is_reached_from(device)) {
      copy_in(queue, between, from, box, call);
      by_kernel(to.strided(), address);
    } else {
      by_kernel(address, from.strided());
      copy_in(queue, to, between, box, call);
    }
  }
  if (call == Call::Synchronous) synchronize(queue);
}

bool needs_kernel(const Queue& queue, const Side& to, const Side& from, const cudaExtent& box) {
  const Device& device = queue.device();
  if (to.is_paged_on(device) || from.is_paged_on(device)) return true;
  // Only plain reads and writes get far offsets right. copy_on_device sees to its own.
  if ((to.buffer && from.buffer) || (to.is_dense(box) && from.is_dense(box))) return false;
  const Side& side = to.buffer ? to : from;
  if (side.is_bare()) return to.is_reached_from(device) && from.is_reached_from(device);
  return side.buffer && side.is_reached_from(device) && is_far(queue, side, box);
}

// Between bare SVM and the host, the driver moves only dense bytes. And it would take the host's
// side of managed memory for the device's, which has the same address.
bool needs_packing(const Side& to, const Side& from, const cudaExtent& box) {
  if (to.is_bare() == from.is_bare()) return false;
  const AllocationPointer& hosts = (to.is_bare() ? from : to).allocation;
  return !to.is_dense(box) || !from.is_dense(box) ||
         (hosts && hosts->migrates() && hosts->storage.address == hosts->start);
}

// The target is located anew for each step, since it may migrate while an earlier one waits.
void copy_packed(Queue& queue, const std::function<Side()>& target, const Side& from,
                 const cudaExtent& box, Call call) {
  const Side to = target();
  if (!needs_packing(to, from, box)) return copy_in(queue, to, from, box, call);
  const auto by_way_of = [&](const Side& between, Call each) {
    copy_packed(queue, [&] { return between; }, from, box, each);
    copy_packed(queue, target, between, box, each);
  };
  if (!(to.is_bare() ? to : from).is_dense(box))
    return by_way_of(dense_side(box, StagingBuffer(queue, volume(box))), call);
  const auto packed = std::make_unique_for_overwrite<std::byte[]>(volume(box));
  by_way_of(dense_side(box, nullptr, packed.get()), Call::Synchronous);
}

// Whether the stream's commands cannot name the memory, or cannot migrate it.
bool is_foreign(const AllocationPointer& allocation, const Queue& queue) {
  return allocation && &allocation->device != &queue.device() &&
         (is_in_buffer(*allocation) || allocation->sharing != Sharing::Coherent ||
          allocation->storage.buffer.bare_address());
}

// Each device has a context of its own, so the bytes pass through the host.
void copy_across(Queue& queue, const HeldBox& to, const HeldBox& from, const cudaExtent& box) {
  synchronize(queue);
  const auto staged = std::make_unique_for_overwrite<std::byte[]>(volume(box));
  const Side stage = dense_side(box, nullptr, staged.get());
  const auto queue_of = [&](const Side& side) {
    return is_foreign(side.allocation, queue) ? legacy_queue(side.allocation->device)
                                              : queue.shared_from_this();
  };
  const Side source = locate(from, box, false);
  copy_packed(*queue_of(source), [&] { return stage; }, source, box, Call::Synchronous);
  const auto target = [&] { return locate(to, box, false); };
  copy_packed(*queue_of(target()), target, stage, box, Call::Synchronous);
}

} // namespace

Strided box_at(const cudaPitchedPtr& memory, const cudaPos& at, const cudaExtent& extent) {
  require(memory.ptr != nullptr);
  require(at.x <= memory.pitch && extent.width <= memory.pitch - at.x, cudaErrorInvalidPitchValue);
  const std::size_t slice = memory.pitch * memory.ysize;
  const std::uintptr_t start =
      reinterpret_cast<std::uintptr_t>(memory.ptr) + at.z * slice + at.y * memory.pitch + at.x;
  // A position beyond the allocation must not be taken for a place in another.
  if (const Place place = find_place(memory.ptr))
    require(place.holds(start - reinterpret_cast<std::uintptr_t>(memory.ptr) + 1));
  return {reinterpret_cast<const void*>(start), memory.pitch, slice};
}

std::optional<cudaGraphNodeParams> Copy::as_node() const {
  if (call_ == Call::Synchronous) return std::nullopt;
  const auto pitched = [&](const Strided& side) {
    const std::size_t pitch = std::max(side.row_pitch, extent_.width);
    return cudaPitchedPtr{const_cast<void*>(side.start), pitch, extent_.width,
                          extent_.depth > 1 && pitch ? side.slice_pitch / pitch : extent_.height};
  };
  const cudaMemcpy3DParms copy{
      .srcPtr = pitched(from_), .dstPtr = pitched(to_), .extent = extent_, .kind = kind_};
  return {{.type = cudaGraphNodeTypeMemcpy, .memcpy = {0, copy}}};
}

// Halves the box along its outermost axis, so that a staging buffer stays small.
void Copy::run_in_halves(Queue& queue) const {
  const cudaExtent& box = extent_;
  const auto axis = box.depth > 1    ? &cudaExtent::depth
                    : box.height > 1 ? &cudaExtent::height
                                     : &cudaExtent::width;
  const std::size_t half = box.*axis / 2;
  Copy part = *this;
  part.extent_.*axis = half;
  part.run(queue);
  part.extent_.*axis = box.*axis - half;
  for (HeldBox* side : {&part.to_, &part.from_}) {
    const std::size_t step = box.depth > 1    ? side->slice_pitch
                             : box.height > 1 ? side->row_pitch
                                              : 1;
    side->start = static_cast<const std::byte*>(side->start) + half * step;
    side->place.offset += half * step;
  }
  part.run(queue);
}

void Copy::run(Queue& queue) const {
  if (is_empty(extent_)) return;
  if (to_.place) ++to_.place.allocation->copies_received;
  const auto lock = lock_if_migrating(to_.place, from_.place);
  const bool both = kind_ == cudaMemcpyDeviceToDevice;
  const Side target = locate(to_, extent_, both || kind_ == cudaMemcpyHostToDevice);
  const Side source = locate(from_, extent_, both || kind_ == cudaMemcpyDeviceToHost);
  if (is_foreign(target.allocation, queue) || is_foreign(source.allocation, queue))
    return copy_across(queue, to_, from_, extent_);
  const bool by_kernel = needs_kernel(queue, target, source, extent_);
  if (!by_kernel && !needs_packing(target, source, extent_)) {
    if (!copy_small(queue, target, source, extent_, call_))
      copy_in(queue, target, source, extent_, call_);
    return;
  }
  if (volume(extent_) > kLargestThroughDevice &&
      !(target.is_reached_from(queue.device()) && source.is_reached_from(queue.device())))
    run_in_halves(queue);
  else if (by_kernel)
    copy_with_kernel(queue, target, source, extent_, call_);
  else
    copy_packed(queue, [&] { return locate(to_, extent_, false); }, source, extent_, call_);
}

Fill::Fill(const cudaMemsetParams& fill, Call call)
    : to_({fill.dst, fill.pitch}), pattern_(FillPattern::of(fill.value, fill.elementSize)),
      extent_{checked(fill.width, fill.elementSize), fill.height, 1}, call_(call) {
  const std::size_t size = fill.elementSize, pitch = fill.height > 1 ? fill.pitch : 0;
  require((size == 1 || size == 2 || size == 4) &&
          (reinterpret_cast<std::uintptr_t>(fill.dst) | pitch) % size == 0);
}

std::optional<cudaGraphNodeParams> Fill::as_node() const {
  if (call_ == Call::Synchronous) return std::nullopt;
  const unsigned size = pattern_.element_size;
  const cudaMemsetParams fill{const_cast<void*>(to_.start),
                              to_.row_pitch,
                              pattern_.word >> (32 - 8 * size),
                              size,
                              extent_.width / size,
                              extent_.height * extent_.depth};
  return {{.type = cudaGraphNodeTypeMemset, .memset = fill}};
}

void Fill::run(Queue& queue) const {
  if (is_empty(extent_)) return;
  const auto lock = lock_if_migrating(to_.place);
  const Side target = locate(to_, extent_, true);
  if (is_foreign(target.allocation, queue)) {
    synchronize(queue);
    const QueuePointer owners = legacy_queue(target.allocation->device);
    run(*owners);
    return synchronize(*owners);
  }
  const bool is_paged = target.is_paged_on(queue.device());
  const bool on_host = !target.buffer && !is_paged;
  {
    Submission submission(queue);
    submission.use_in_place(target.allocation, true);
    if (is_plain_device_memory(target) && fill_by_upload(queue, target, pattern_, extent_)) {
      submission.has_only_kernels(); // A write starts as a kernel does.
    } else if (is_paged || suits_kernel(queue, target, extent_)) {
      fill_by_kernel(queue, target.strided(), pattern_, extent_);
      submission.has_only_kernels();
    } else if (target.buffer) {
      fill_on_device(queue, target, pattern_, extent_);
    }
  }
  if (on_host || (call_ == Call::Synchronous && target.host_can_look())) synchronize(queue);
  if (on_host)
    each_row(extent_, [&](const auto& row) { pattern_.store(row(target), extent_.width); });
}

} // namespace cuport::runtime
