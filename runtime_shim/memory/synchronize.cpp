#include "runtime_shim/memory/synchronize.h"

#include "runtime_shim/memory/migration.h"
#include "runtime_shim/memory/pool.h"
#include "runtime_shim/queue/drain.h"
#include "runtime_shim/queue/open_devices.h"

#include <algorithm>

namespace cuport::runtime {

using namespace std::chrono_literals;

void print_logs(Device& device) {
  std::vector<KernelLog*> logs;
  for (const QueuePointer& queue : unsettled_queues(device))
    if (queue->log.is_pending()) logs.push_back(&queue->log);
  std::ranges::sort(logs, {}, &KernelLog::age);
  for (KernelLog* log : logs) device.fail(log->drain(device));
}

void settle(Device& device) {
  print_logs(device);
  if (any_migrates()) reclaim_for_host(device);
  for (const QueuePointer& queue : unsettled_queues(device)) queue->release_ended();
  trim_pools(device);
  retire_queues(device);
  release_freed_svm(device);
  device.require_sound();
}

void synchronize(Device& device) {
  for (const QueuePointer& queue : busy_queues(device)) queue->finish();
  settle(device);
}

void synchronize(Queue& queue) {
  if (&queue == legacy_queue(queue.device()).get()) queue.follow_default_rules();
  queue.finish();
  settle(queue.device());
}

bool query(Queue& queue) {
  if (&queue == legacy_queue(queue.device()).get()) queue.follow_default_rules();
  // A new marker takes a moment to end, even in a stream that ran out of work long ago.
  const bool is_first_query = queue.may_be_busy() && !queue.is_marked();
  if (!finishes_within(queue, is_first_query ? 500us : 0us)) return false;
  settle(queue.device());
  return true;
}

AllocationPointer allocate_making_room(Device& device, std::size_t size) {
  try {
    return allocate_device(device, size);
  } catch (const Error& error) {
    if (error.code() != cudaErrorMemoryAllocation) throw;
  }
  synchronize(device);
  for (const QueuePointer& queue : queues_of(device))
    if (!queue->may_be_busy()) queue->spare_storage.reset();
  for (const AllocationPointer& each : migrating_allocations(device)) each->shadow.reset();
  trim_pools(device, false);
  release_spare_slabs(device);
  // Other threads' kernels may have listed what has just been freed.
  if (freed_svm_bytes(device) != 0) synchronize(device);
  return allocate_device(device, size);
}

void free_allocation(AllocationPointer allocation) {
  Device& owner = allocation->device;
  if (allocation->kind == MemoryKind::Device)
    synchronize(owner);
  else
    for (Device* device : open_devices()) synchronize(*device);
  if (GraphMemory* const memory = allocation->graph_memory) {
    require(memory->is_live());
    return memory->set_live(false);
  }
  if (allocation->pool) allocation->pool->release(*allocation);
  forget(*allocation);
  if (allocation.use_count() == 1 && allocation->kind == MemoryKind::Device && !allocation->pool)
    keep_for_reuse(owner, std::move(allocation->storage), allocation->size);
  allocation.reset();
  release_spare_slabs(owner);
}

} // namespace cuport::runtime
