#include "runtime_shim/core/turns.h"

#include "runtime_shim/core/commands.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

// Covers all of a small allocation, and evenly spread samples of a large one.
std::size_t fingerprint_of(const Allocation& allocation) {
  constexpr std::size_t kSamples = 64, kSampleBytes = 64;
  const std::string_view bytes(reinterpret_cast<const char*>(allocation.start), allocation.size);
  const std::size_t step = std::max(bytes.size() / kSamples, kSampleBytes);
  std::size_t hash = 0;
  for (std::size_t at = 0; at < bytes.size(); at += step)
    hash = hash * 31 + std::hash<std::string_view>()(bytes.substr(at, kSampleBytes));
  return hash;
}

// Whether only the program itself can change the host's side from now on.
bool can_watch(const Allocation& allocation) {
  const Turn& turn = allocation.turn;
  const bool is_one_memory =
      allocation.sharing == Sharing::Mapped && allocation.device.capabilities().unified_memory;
  return !is_one_memory && !any_host_task_is_due() &&
         (!turn.handover || has_ended(turn.handover)) &&
         std::ranges::all_of(turn.uses, [](const Turn::Use& use) { return has_ended(use.last); });
}

// Recent NVIDIA cards let the host write while kernels run, so such programs exist.
void warn_of_host_writes(const Allocation& allocation) {
  static bool has_warned = false;
  const std::optional<std::size_t>& before = allocation.turn.fingerprint;
  if (has_warned || !before || *before == fingerprint_of(allocation)) return;
  has_warned = true;
  report("the host wrote to a managed or mapped allocation of " + std::to_string(allocation.size) +
         " bytes that a kernel could still reach. On this device such "
         "writes may be lost: synchronise before them");
}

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
  if (next.is_devices && can_watch(allocation)) next.fingerprint = fingerprint_of(allocation);
  if (allocation.turn.device_wrote || allocation.sharing == Sharing::Mapped)
    warn_of_host_writes(allocation);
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
  if (allocation->turn.is_devices) {
    warn_of_host_writes(*allocation);
    return await_turn(*allocation, stream);
  }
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
