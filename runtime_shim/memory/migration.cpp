#include "runtime_shim/memory/migration.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/process.h"
#include "runtime_shim/memory/snapshot.h"
#include "runtime_shim/queue/enqueue.h"

#include <algorithm>
#include <thread>

namespace cuport::runtime {
namespace {

// Each use of an allocation up to this size looks for the host's writes. It takes 50 us at most.
constexpr std::size_t kLargestCompared = 1 << 20;

// Where a handover runs: in a stream's order, or else at once.
struct Order {
  Device& device;
  Stream* stream = nullptr;

  cl_command_queue queue() const { return stream ? stream->queue() : device.service_queue(); }

  // After the commands so far, and before later ones.
  void on_host(std::function<void()> function) const {
    if (!stream || device.capabilities().quirks.runs_in_flush) {
      check_execution(device, clFinish(queue()));
      return function();
    }
    const auto task = [function = std::move(function)](bool went_well) {
      if (went_well) function();
    };
    stream->wait_for(stream->host_tasks.add(device.context(), stream->mark(), task));
  }
};

void stop_if_host_wrote(const Twin& twin) {
  if (!twin.host_has_written()) return;
  stop_program("the host wrote to a managed or mapped allocation of " +
               std::to_string(twin.size()) +
               " bytes while a kernel could reach it, and this device's driver cannot share "
               "memory with the host; synchronise before such a write");
}

bool have_uses_ended(const Turn& turn) {
  return std::ranges::all_of(turn.uses, [](const Turn::Use& use) { return has_ended(use.last); });
}

// Whether only the program itself can change the host's side from now on.
bool is_at_rest(const Turn& turn) {
  return !any_host_task_is_due() && (!turn.handover || has_ended(turn.handover)) &&
         have_uses_ended(turn);
}

void hand_to_device(Allocation& allocation, const Order& order) {
  const bool is_mapped = allocation.sharing == Sharing::Mapped;
  Turn next{.is_devices = true};
  if (!is_mapped || !order.device.capabilities().unified_memory) {
    next.twin = std::make_shared<Twin>(std::span(allocation.start, allocation.size));
    if (is_at_rest(allocation.turn))
      next.twin->take();
    else
      order.on_host([twin = next.twin] { twin->take(); });
  }
  const Storage& mirror = allocation.storage;
  cl_event* const event = next.handover.receive();
  check(is_mapped ? clEnqueueSVMUnmap(order.queue(), allocation.start, 0, nullptr, event)
                  : clEnqueueWriteBuffer(order.queue(), mirror.buffer, CL_FALSE, mirror.offset,
                                         allocation.size, next.twin->bytes(), 0, nullptr, event),
        "move shared memory");
  clFlush(order.queue());
  allocation.turn = std::move(next);
}

void hand_to_host(Allocation& allocation, const Order& order) {
  const std::shared_ptr<Twin> twin = allocation.turn.twin;
  const Storage& mirror = allocation.storage;
  const bool is_mapped = allocation.sharing == Sharing::Mapped;
  std::shared_ptr<std::byte[]> results;
  if (!is_mapped && allocation.turn.device_wrote) {
    results = std::make_shared_for_overwrite<std::byte[]>(allocation.size);
    check(clEnqueueReadBuffer(order.queue(), mirror.buffer, CL_FALSE, mirror.offset,
                              allocation.size, results.get(), 0, nullptr, nullptr),
          "move shared memory");
  }
  if (twin) {
    // Mapping overwrites the whole of the host's side.
    const bool forbids_writes = is_mapped || allocation.turn.may_miss_writes;
    order.on_host([twin, results, forbids_writes] {
      if (forbids_writes) stop_if_host_wrote(*twin);
      if (results) twin->merge(results.get());
    });
  }
  Turn next;
  cl_event* const event = next.handover.receive();
  check(is_mapped ? clEnqueueSVMMap(order.queue(), CL_FALSE, CL_MAP_READ | CL_MAP_WRITE,
                                    allocation.start, allocation.size, 0, nullptr, event)
                  : clEnqueueMarkerWithWaitList(order.queue(), 0, nullptr, event),
        "move shared memory");
  clFlush(order.queue());
  allocation.turn = std::move(next);
}

void hand_over(Allocation& allocation, Stream& stream) {
  await_turn(allocation, stream);
  bool is_used_elsewhere = false;
  for (const Turn::Use& use : allocation.turn.uses) {
    stream.wait_for(use.last);
    is_used_elsewhere |= use.stream != &stream;
  }
  (allocation.turn.is_devices ? hand_to_host : hand_to_device)(allocation,
                                                               {stream.device(), &stream});
  allocation.turn.is_awaited_widely = is_used_elsewhere;
}

void take_back_now(Allocation& allocation) {
  hand_to_host(allocation, {allocation.device});
  check_execution(allocation.device, clFinish(allocation.device.service_queue()));
}

// What must end before the host may look, or none.
ClEvent obstacle(const Turn& turn) {
  if (!turn.is_devices)
    return turn.is_awaited_widely && !has_ended(turn.handover) ? turn.handover : ClEvent();
  for (const Turn::Use& use : turn.uses)
    if (!has_ended(use.last)) return use.last;
  return {};
}

// A host and a kernel that poll for each other's stores never reach a synchronisation.
void look_after(Allocation& allocation) {
  Turn& turn = allocation.turn;
  if (!turn.is_devices || !turn.twin || turn.uses.empty()) return;
  if (!have_uses_ended(turn)) {
    if (turn.is_polled) stop_if_host_wrote(*turn.twin);
  } else if (allocation.sharing == Sharing::Mirrored && std::exchange(turn.was_idle, true)) {
    take_back_now(allocation);
  }
}

[[noreturn]] void keep_looking() {
  for (;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const Lock lock;
    if (!has_driver()) continue;
    for (Device* device : open_devices()) {
      try {
        for (const AllocationPointer& each : shared_allocations(*device)) look_after(*each);
      } catch (const std::exception&) {
        device->fail(cudaErrorLaunchFailure); // The host would never get the results.
      }
    }
  }
}

} // namespace

void give_to_device(const AllocationPointer& allocation, Stream& stream) {
  if (allocation->turn.is_devices) return join_turn(*allocation, stream);
  [[maybe_unused]] static const bool has_started = (std::thread(keep_looking).detach(), true);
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

void join_turn(Allocation& allocation, Stream& stream) {
  Turn& turn = allocation.turn;
  await_turn(allocation, stream);
  turn.was_idle = false;
  if (!turn.twin || turn.uses.empty()) return;
  if (allocation.size > kLargestCompared) {
    turn.may_miss_writes = true;
  } else if (turn.twin->host_has_written()) {
    hand_over(allocation, stream);
    hand_over(allocation, stream);
  }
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
    if (turn.is_devices) take_back_now(*allocation);
  }
}

} // namespace cuport::runtime
