#include "runtime_shim/memory/migration.h"

#include "runtime_shim/base/process.h"
#include "runtime_shim/memory/shadow.h"
#include "runtime_shim/memory/standoff.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/open_devices.h"

#include <algorithm>
#include <thread>

namespace cuport::runtime {
namespace {

// Each use of an allocation up to this size looks for the host's writes. It takes 50 us at most.
constexpr std::size_t kLargestCompared = 1 << 20;

constexpr char kMigratingMemory = 0; // Its address names the resource.

// Where a handover runs: in a stream's order, or else at once.
struct Order {
  Device& device;
  Queue* queue = nullptr;

  cl_command_queue handle() const { return queue ? queue->handle() : device.service_queue(); }

  // After the commands so far, and before later ones.
  void on_host(std::function<void()> function) const {
    if (!queue || device.capabilities().quirks.runs_in_flush) {
      check_execution(device, clFinish(handle()));
      return function();
    }
    const auto task = [function = std::move(function)](bool went_well) {
      if (went_well) function();
    };
    queue->wait_for(queue->host_tasks.add(device.context(), queue->mark(), task));
  }
};

bool have_uses_ended(const Ownership& ownership) {
  return std::ranges::all_of(ownership.uses,
                             [](const Ownership::Use& use) { return has_ended(use.last); });
}

// Whether only the program itself can change the host's side from now on.
bool is_at_rest(const Ownership& ownership) {
  return !any_host_task_is_due() && (!ownership.handover || has_ended(ownership.handover)) &&
         have_uses_ended(ownership);
}

// A loop that synchronises between its launches has little or nothing new to send.
void send_changes(Allocation& allocation, const Order& order) {
  Ownership next{.device_owns = true, .snapshot = allocation.ownership.mirrored};
  const Parts changed = next.snapshot->take_changes();
  const Storage& mirror = allocation.storage;
  if (allocation.shadow) allocation.shadow->distrust(changed);
  for (const auto [offset, bytes] : ranges_of(changed, allocation.size))
    check(enqueue_write(order.handle(), mirror.buffer, mirror.offset + offset, bytes,
                        next.snapshot->bytes() + offset, next.handover.receive()),
          "move shared memory");
  if (next.handover) clFlush(order.handle());
  allocation.ownership = std::move(next);
}

void hand_to_device(Allocation& allocation, const Order& order) {
  if (allocation.ownership.mirrored && is_at_rest(allocation.ownership))
    return send_changes(allocation, order);
  if (allocation.shadow) allocation.shadow->distrust_all();
  const bool is_mapped = allocation.sharing == Sharing::Mapped;
  Ownership next{.device_owns = true};
  if (!is_mapped || !order.device.capabilities().unified_memory) {
    next.snapshot = std::make_shared<Snapshot>(std::span(allocation.start, allocation.size));
    if (is_at_rest(allocation.ownership))
      next.snapshot->take();
    else
      order.on_host([snapshot = next.snapshot] { snapshot->take(); });
  }
  const Storage& mirror = allocation.storage;
  cl_event* const event = next.handover.receive();
  check(is_mapped ? enqueue_svm_unmap(order.handle(), allocation.start, event)
                  : enqueue_write(order.handle(), mirror.buffer, mirror.offset, allocation.size,
                                  next.snapshot->bytes(), event),
        "move shared memory");
  clFlush(order.handle());
  allocation.ownership = std::move(next);
}

// What has to be read of a mirror that kernels may have written to.
std::vector<ByteRange> ranges_to_fetch(Allocation& allocation, const Order& order) {
  // Comparing needs the host to wait, and pays only for memory that comes back again and again.
  const bool compares = !order.queue && allocation.kind == MemoryKind::Managed &&
                        std::exchange(allocation.has_come_back, true);
  if (compares && !allocation.shadow)
    allocation.shadow = Shadow::make(allocation.device, allocation.size);
  if (const std::shared_ptr<Shadow> shadow = allocation.shadow) {
    if (compares) return ranges_of(shadow->find_changes(allocation.storage), allocation.size);
    shadow->distrust_all();
  }
  return {{0, allocation.size}};
}

struct Fetched {
  ByteRange range;
  std::shared_ptr<std::byte[]> bytes;
};

std::vector<Fetched> fetch_results(Allocation& allocation, const Order& order) {
  const Storage& mirror = allocation.storage;
  std::vector<Fetched> results;
  // All the room first, since none may be freed while a read is under way.
  for (const ByteRange range : ranges_to_fetch(allocation, order))
    results.push_back({range, std::make_shared_for_overwrite<std::byte[]>(range.bytes)});
  for (const auto& [range, bytes] : results)
    check(enqueue_read(order.handle(), mirror.buffer, mirror.offset + range.offset, range.bytes,
                       bytes.get()),
          "move shared memory");
  return results;
}

void hand_to_host(Allocation& allocation, const Order& order) {
  const std::shared_ptr<Snapshot> snapshot = allocation.ownership.snapshot;
  const bool is_mapped = allocation.sharing == Sharing::Mapped;
  std::vector<Fetched> results;
  if (!is_mapped && allocation.ownership.device_wrote) results = fetch_results(allocation, order);
  if (snapshot) {
    // Mapping overwrites the whole of the host's side.
    const bool forbids_writes = is_mapped || allocation.ownership.may_miss_writes;
    order.on_host([snapshot, results, forbids_writes] {
      if (forbids_writes) stop_if_host_wrote(*snapshot);
      for (const auto& [range, bytes] : results) merge_or_stop(*snapshot, bytes.get(), range);
    });
  }
  Ownership next;
  if (!is_mapped && allocation.kind == MemoryKind::Managed) next.mirrored = snapshot;
  cl_event* const event = next.handover.receive();
  check(is_mapped
            ? enqueue_svm_map(order.handle(), allocation.start, allocation.size, CL_FALSE, event)
            : enqueue_marker(order.handle(), event),
        "move shared memory");
  if (order.queue) clFlush(order.handle()); // Otherwise the caller waits.
  allocation.ownership = std::move(next);
}

void hand_over(Allocation& allocation, Queue& queue) {
  await_handover(allocation, queue);
  bool is_used_elsewhere = false;
  for (const Ownership::Use& use : allocation.ownership.uses) {
    if (use.queue != &queue) note_held_handover(queue, use.last);
    queue.wait_for(use.last);
    is_used_elsewhere |= use.queue != &queue;
  }
  (allocation.ownership.device_owns ? hand_to_host : hand_to_device)(allocation,
                                                                     {queue.device(), &queue});
  allocation.ownership.is_awaited_widely = is_used_elsewhere;
}

void take_back_now(Allocation& allocation) {
  hand_to_host(allocation, {allocation.device});
  check_execution(allocation.device, clFinish(allocation.device.service_queue()));
}

// What must end before the host may look, or none.
ClEvent pending_use(const Ownership& ownership) {
  if (!ownership.device_owns)
    return ownership.is_awaited_widely && !has_ended(ownership.handover) ? ownership.handover
                                                                         : ClEvent();
  for (const Ownership::Use& use : ownership.uses)
    if (!has_ended(use.last)) return use.last;
  return {};
}

// False if the host has got the results so far in another way, since a later kernel is waiting.
bool await_uses(Allocation& allocation) {
  while (const ClEvent event = pending_use(allocation.ownership))
    if (!allocation.ownership.device_owns || !has_waiter(allocation.device))
      wait_unlocked(allocation.device, event);
    else if (fetch_past_waiter(allocation, event))
      return false;
  return true;
}

// A host that polls for an ended kernel's stores never reaches a synchronisation.
void take_back_if_idle(Allocation& allocation) {
  Ownership& ownership = allocation.ownership;
  if (ownership.device_owns && ownership.snapshot && !ownership.uses.empty() &&
      have_uses_ended(ownership) && std::exchange(ownership.was_idle, true))
    take_back_now(allocation);
}

[[noreturn]] void poll_forever() {
  for (;;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    const Lock lock;
    const MigrationLock migration;
    if (!has_driver()) continue;
    for (Device* device : open_devices()) {
      try {
        for (const AllocationPointer& each : migrating_allocations(*device))
          take_back_if_idle(*each);
        resolve_standoffs(*device);
      } catch (const std::exception&) {
        device->fail(cudaErrorLaunchFailure); // The host would never get the results.
      }
    }
  }
}

void start_polling() {
  [[maybe_unused]] static const bool has_started = (std::thread(poll_forever).detach(), true);
}

} // namespace

MigrationLock::MigrationLock() : ResourceLock(&kMigratingMemory) {}

void give_to_device(const AllocationPointer& allocation, Queue& queue) {
  if (allocation->ownership.device_owns) return join_owner(*allocation, queue);
  start_polling();
  device_address(allocation);
  hand_over(*allocation, queue);
}

void give_all_to_host(Queue& queue) {
  if (!any_migrates()) return;
  const MigrationLock lock;
  for (const AllocationPointer& allocation : migrating_allocations(queue.device()))
    if (allocation->ownership.device_owns)
      hand_over(*allocation, queue);
    else
      await_handover(*allocation, queue);
}

void await_handover(const Allocation& allocation, Queue& queue) {
  if (allocation.ownership.handover) queue.wait_for(allocation.ownership.handover);
}

void join_owner(Allocation& allocation, Queue& queue) {
  Ownership& ownership = allocation.ownership;
  await_handover(allocation, queue);
  ownership.was_idle = false;
  if (!ownership.snapshot || ownership.uses.empty()) return;
  if (allocation.size > kLargestCompared) {
    ownership.may_miss_writes = true;
  } else if (ownership.snapshot->host_has_written()) {
    hand_over(allocation, queue);
    hand_over(allocation, queue);
  }
}

void note_use(Allocation& allocation, const Queue& queue, const ClEvent& marker) {
  std::vector<Ownership::Use>& uses = allocation.ownership.uses;
  const auto use = std::ranges::find(uses, &queue, &Ownership::Use::queue);
  if (use == uses.end())
    uses.push_back({&queue, marker, marker});
  else
    use->last = marker;
}

void note_possible_wait(const Queue& queue, const ClEvent& marker,
                        const std::vector<AllocationPointer>& reached) {
  start_polling();
  for (const AllocationPointer& allocation : reached) allocation->ownership.may_miss_writes = true;
  note_waiter(queue, marker, reached);
}

void reclaim_for_host(Device& device) {
  const MigrationLock lock;
  for (const AllocationPointer& allocation : migrating_allocations(device)) {
    const Ownership& ownership = allocation->ownership;
    const auto has_results = [](const Ownership::Use& use) { return has_ended(use.first); };
    if (ownership.device_owns && std::ranges::none_of(ownership.uses, has_results)) continue;
    // The host may now read what the first kernel wrote, and only the whole can come back.
    if (await_uses(*allocation) && ownership.device_owns) take_back_now(*allocation);
  }
}

} // namespace cuport::runtime
