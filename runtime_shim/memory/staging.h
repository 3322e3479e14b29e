// Device memory that data passes through, for the commands that a stream is given while it lives.
//
// Asking the driver takes longer than most of those commands, so the stream keeps a few for reuse.
// Its order makes that safe at once.
#pragma once

#include "runtime_shim/memory/storage.h"
#include "runtime_shim/queue/queue.h"

#include <map>

namespace cuport::runtime {

struct SpareStorage {
  using BySize = std::multimap<std::size_t, Storage>;

  BySize by_size;
  Storage scratch;
  std::size_t scratch_bytes = 0;
};

// The queue's one buffer for work that holds no other, or null if there is no room.
BufferRef scratch_of(Queue& queue, std::size_t bytes);

class StagingBuffer {
public:
  StagingBuffer(Queue& queue, std::size_t bytes); // Throws cudaErrorMemoryAllocation.
  StagingBuffer(const StagingBuffer&) = delete;
  StagingBuffer& operator=(const StagingBuffer&) = delete;
  ~StagingBuffer();

  const Storage& storage() const { return held_.mapped(); }

private:
  Queue& queue_;
  SpareStorage::BySize::node_type held_;
};

} // namespace cuport::runtime
