#include "runtime_shim/core/turns.h"

#include "runtime_shim/core/commands.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

cl_int enqueue_handover(const Allocation& allocation, cl_command_queue queue, cl_event* event) {
  void* const host = allocation.start;
  const std::size_t size = allocation.size;
  const bool to_device = !allocation.turn.is_devices;
  if (allocation.sharing == Sharing::Mapped) {
    if (to_device) return clEnqueueSVMUnmap(queue, host, 0, nullptr, event);
    return clEnqueueSVMMap(queue, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, host, size, 0, nullptr,
                           event);
  }
  const Storage& mirror = allocation.storage;
  if (to_device)
    return clEnqueueWriteBuffer(queue, mirror.buffer, CL_FALSE, mirror.offset, size, host, 0,
                                nullptr, event);
  if (!allocation.turn.device_wrote) return clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
  return clEnqueueReadBuffer(queue, mirror.buffer, CL_FALSE, mirror.offset, size, host, 0, nullptr,
                             event);
}

void hand_over(Allocation& allocation, cl_command_queue queue) {
  Turn next{.is_devices = !allocation.turn.is_devices};
  check(enqueue_handover(allocation, queue, next.handover.receive()), "move shared memory");
  clFlush(queue);
  allocation.turn = std::move(next);
}

void hand_over(Allocation& allocation, Stream& stream) {
  await_turn(allocation, stream);
  bool is_used_elsewhere = false;
  for (const Turn::Use& use : allocation.turn.uses) {
    stream.wait_for(use.last);
    is_used_elsewhere |= use.stream != &stream;
  }
  hand_over(allocation, stream.queue());
  allocation.turn.is_awaited_widely = is_used_elsewhere;
}

// What must end before the host may look, or none.
ClEvent obstacle(const Turn& turn) {
  if (!turn.is_devices)
    return turn.is_awaited_widely && !has_ended(turn.handover) ? turn.handover : ClEvent();
  for (const Turn::Use& use : turn.uses)
    if (!has_ended(use.last)) return use.last;
  return {};
}

} // namespace

void give_to_device(const AllocationPointer& allocation, Stream& stream) {
  if (allocation->turn.is_devices) return await_turn(*allocation, stream);
  device_address(allocation);
  hand_over(*allocation, stream);
}

void give_all_to_host(Stream& stream) {
  for (const AllocationPointer& allocation : shared_allocations(stream.device()))
    if (allocation->turn.is_devices)
      hand_over(*allocation, stream);
    else
      await_turn(*allocation, stream);
}

void await_turn(const Allocation& allocation, Stream& stream) {
  if (allocation.turn.handover) stream.wait_for(allocation.turn.handover);
}

void note_use(Allocation& allocation, const Stream& stream, const ClEvent& marker) {
  std::vector<Turn::Use>& uses = allocation.turn.uses;
  const auto use = std::ranges::find(uses, &stream, &Turn::Use::stream);
  if (use == uses.end())
    uses.push_back({&stream, marker, marker});
  else
    use->last = marker;
}

void reclaim_for_host(Device& device) {
  for (const AllocationPointer& allocation : shared_allocations(device)) {
    const Turn& turn = allocation->turn;
    const auto has_results = [](const Turn::Use& use) { return has_ended(use.first); };
    if (turn.is_devices && std::ranges::none_of(turn.uses, has_results)) continue;
    // The host may now read what the first kernel wrote, and only the whole can come back.
    while (const ClEvent event = obstacle(turn)) wait_unlocked(device, event);
    if (!turn.is_devices) continue;
    hand_over(*allocation, device.service_queue());
    check_execution(device, clFinish(device.service_queue()));
  }
}

} // namespace cuport::runtime
