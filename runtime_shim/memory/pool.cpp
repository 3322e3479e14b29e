#include "runtime_shim/memory/pool.h"

#include "runtime_shim/base/handles.h"
#include "runtime_shim/queue/enqueue.h"
#include "support/never_destroyed.h"

namespace cuport::runtime {
namespace {

auto& pool_handles() {
  return support::never_destroyed<Handles<cudaMemPool_t, Pool, cudaErrorInvalidValue>>();
}

} // namespace

AllocationPointer Pool::allocate(std::size_t size, const Queue& queue, Allocator allocate_anew) {
  require(most_bytes_ == 0 || (size <= most_bytes_ && used.current <= most_bytes_ - size),
          cudaErrorMemoryAllocation);
  AllocationPointer allocation;
  // A larger spare would do, but a small request must not hold on to much memory.
  for (auto at = spares_.lower_bound(size); at != spares_.end() && at->first / 2 <= size; ++at) {
    auto& [capacity, spare] = *at;
    if (spare.queue != queue.number() && !(reuse_policies[1] && has_ended(spare.marker))) continue;
    allocation = adopt_storage(device_, std::move(spare.storage), size);
    allocation->pooled_bytes = capacity;
    spares_.erase(at);
    break;
  }
  if (!allocation) {
    allocation = allocate_anew(device_, size);
    reserved.add(allocation->pooled_bytes = size);
  }
  used.add(size);
  allocation->pool = shared_from_this();
  return allocation;
}

void Pool::take_back(const Allocation& allocation, const Queue& queue, ClEvent marker) {
  if (!allocation.storage.buffer) return release(allocation);
  used.current -= allocation.size;
  spares_.emplace(allocation.pooled_bytes,
                  Spare{allocation.storage, queue.number(), std::move(marker)});
}

void Pool::release(const Allocation& allocation) {
  used.current -= allocation.size;
  reserved.current -= allocation.pooled_bytes;
}

void Pool::trim_to(std::uint64_t bytes) {
  for (auto at = spares_.begin(); at != spares_.end() && reserved.current > bytes;) {
    const bool goes = has_ended(at->second.marker);
    if (goes) reserved.current -= at->first;
    at = goes ? spares_.erase(at) : std::next(at);
  }
}

DevicePools& pools_of(Device& device) {
  DevicePools& pools = device.state<DevicePools>();
  if (!pools.initial) pools.current = pools.initial = create_pool(device, 0);
  return pools;
}

cudaMemPool_t create_pool(Device& device, std::size_t most_bytes) {
  return pool_handles().add(
      device.state<DevicePools>().all.emplace_back(std::make_shared<Pool>(device, most_bytes)));
}

PoolPointer find_pool(cudaMemPool_t handle) { return pool_handles().at(handle); }

void destroy_pool(cudaMemPool_t handle) {
  DevicePools& pools = pools_of(find_pool(handle)->device());
  require(handle != pools.initial);
  if (pools.current == handle) pools.current = pools.initial;
  pool_handles().remove(handle)->threshold = 0;
}

void invalidate_pools(const Device& device) {
  pool_handles().remove_if([&](Pool& pool) {
    if (&pool.device() == &device) pool.trim_to(0);
    return &pool.device() == &device;
  });
}

void trim_pools(Device& device, bool keeps_thresholds) {
  std::erase_if(device.state<DevicePools>().all, [&](const PoolPointer& pool) {
    pool->trim_to(keeps_thresholds ? pool->threshold : 0);
    return pool.use_count() == 1 && pool->reserved.current == 0;
  });
}

GraphMemory::GraphMemory(AllocationPointer allocation) : allocation_(std::move(allocation)) {
  allocation_->graph_memory = this;
  allocation_->device.state<DevicePools>().graph_reserved.add(allocation_->size);
}

GraphMemory::~GraphMemory() {
  allocation_->graph_memory = nullptr;
  // A reset has taken it already, and the counts too.
  if (find_place(allocation_->start).allocation != allocation_) return;
  if (!is_live_) forget(*allocation_);
  set_live(false);
  allocation_->device.state<DevicePools>().graph_reserved.current -= allocation_->size;
}

void GraphMemory::set_live(bool is_live) {
  if (std::exchange(is_live_, is_live) == is_live) return;
  Gauge& used = allocation_->device.state<DevicePools>().graph_used;
  if (is_live)
    used.add(allocation_->size);
  else
    used.current -= allocation_->size;
}

} // namespace cuport::runtime
