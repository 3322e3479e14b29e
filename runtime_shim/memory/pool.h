// Stream-ordered memory. A pool keeps what cudaFreeAsync gives back, so that the next allocation
// costs no call to the driver. At each wait it lets go of all that is beyond its threshold.
//
// The memory of a graph's allocation node has one address for as long as any graph holds the node.
// The program may use it only from a run of that node to the next free.
#pragma once

#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/queue/queue.h"

#include <cuport/pool/types.h>

#include <array>
#include <map>

namespace cuport::runtime {

// A number of bytes, and the most that it has been.
struct Gauge {
  void add(std::uint64_t bytes) { highest = std::max(highest, current += bytes); }

  std::uint64_t current = 0, highest = 0;
};

class Pool : public std::enable_shared_from_this<Pool> {
public:
  explicit Pool(Device& device, std::size_t most_bytes = 0)
      : device_(device), most_bytes_(most_bytes) {}

  Device& device() const { return device_; }

  // For work that follows in the queue. May give the lock up.
  using Allocator = AllocationPointer (*)(Device&, std::size_t);
  AllocationPointer allocate(std::size_t size, const Queue& queue, Allocator allocate_anew);
  // The queue's work up to `marker` may still use it.
  void take_back(const Allocation& allocation, const Queue& queue, ClEvent marker);
  // The program no longer holds it, and it does not come back.
  void release(const Allocation& allocation);
  void trim_to(std::uint64_t bytes);

  std::uint64_t threshold = 0;
  Gauge used, reserved;
  std::array<int, 3> reuse_policies{1, 1, 1}; // Only the second, opportunistic reuse, matters.

private:
  struct Spare {
    Storage storage;
    std::uint64_t queue;
    ClEvent marker;
  };

  Device& device_;
  std::size_t most_bytes_;
  std::multimap<std::size_t, Spare> spares_; // By size.
};

using PoolPointer = std::shared_ptr<Pool>;

struct DevicePools {
  std::vector<PoolPointer> all; // A destroyed one stays until it has no memory left.
  cudaMemPool_t initial = nullptr, current = nullptr;
  Gauge graph_used, graph_reserved;
};

DevicePools& pools_of(Device& device); // Makes its default pool.

cudaMemPool_t create_pool(Device& device, std::size_t most_bytes);
PoolPointer find_pool(cudaMemPool_t handle);
void destroy_pool(cudaMemPool_t handle);
void invalidate_pools(const Device& device);

// To their thresholds, or else as far as they can be.
void trim_pools(Device& device, bool keeps_thresholds = true);

class GraphMemory : public std::enable_shared_from_this<GraphMemory> {
public:
  explicit GraphMemory(AllocationPointer allocation);
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  ~GraphMemory(); // What the program has not freed becomes an ordinary allocation.

  const Allocation& allocation() const { return *allocation_; }
  bool is_live() const { return is_live_; }
  void set_live(bool is_live);

private:
  AllocationPointer allocation_;
  bool is_live_ = false;
};

} // namespace cuport::runtime
