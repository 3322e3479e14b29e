// Allocating and freeing in a stream's order.
#pragma once

#include "runtime_shim/commands/command.h"
#include "runtime_shim/memory/pool.h"
#include "runtime_shim/memory/synchronize.h"

namespace cuport::runtime {

// Only a graph needs it. Outside one, memory is there as soon as it is asked for.
class Allocate final : public Command {
public:
  Allocate(Device& device, std::size_t size)
      : memory_(std::make_shared<GraphMemory>(allocate_making_room(device, size))) {}

  void run(Queue& /*queue*/) const override { memory_->set_live(true); }

  std::optional<cudaGraphNodeParams> as_node() const override {
    const Allocation& allocation = memory_->allocation();
    const cudaMemPoolProps pool{
        .allocType = cudaMemAllocationTypePinned,
        .location = {cudaMemLocationTypeDevice, allocation.device.ordinal()}};
    return {{.type = cudaGraphNodeTypeMemAlloc,
             .alloc = {.poolProps = pool, .bytesize = allocation.size, .dptr = allocation.start}}};
  }

  const GraphMemory& memory() const { return *memory_; }

private:
  std::shared_ptr<GraphMemory> memory_;
};

// The memory goes when the stream's work so far has ended.
class Free final : public Command {
public:
  explicit Free(const void* pointer) : allocation_(freeable_at(pointer)) {
    if (allocation_->graph_memory) graph_memory_ = allocation_->graph_memory->shared_from_this();
  }

  void run(Queue& queue) const override {
    queue.follow_default_rules();
    const ClEvent marker = queue.tail();
    if (graph_memory_) {
      require(graph_memory_->is_live());
      graph_memory_->set_live(false);
      return queue.keep_until(marker, graph_memory_);
    }
    forget(*allocation_);
    if (allocation_->pool) allocation_->pool->take_back(*allocation_, queue, marker);
    queue.keep_until(marker, allocation_);
  }

  // A graph may free only what a graph allocates.
  std::optional<cudaGraphNodeParams> as_node() const override {
    require(graph_memory_ != nullptr);
    return {{.type = cudaGraphNodeTypeMemFree, .free = {allocation_->start}}};
  }

private:
  AllocationPointer allocation_;
  std::shared_ptr<GraphMemory> graph_memory_;
};

} // namespace cuport::runtime
