#include "runtime_shim/memory/staging.h"

#include <algorithm>

namespace cuport::runtime {
namespace {

SpareStorage& spare_of(Queue& queue) {
  if (!queue.spare_storage) queue.spare_storage = std::make_shared<SpareStorage>();
  return *queue.spare_storage;
}

} // namespace

BufferRef scratch_of(Queue& queue, std::size_t bytes) {
  SpareStorage& spare = spare_of(queue);
  if (spare.scratch.buffer && bytes <= spare.scratch_bytes) return spare.scratch.buffer;
  if (spare.scratch.buffer) queue.keep_until(queue.mark(), std::move(spare.scratch.owner));
  spare.scratch = {};
  try {
    spare.scratch =
        allocate_storage(queue.device(), StorageKind::WholeBuffer, std::max<std::size_t>(bytes, 1));
    spare.scratch_bytes = bytes;
  } catch (const Error& error) {
    if (error.code() != cudaErrorMemoryAllocation) throw;
  }
  return spare.scratch.buffer;
}

StagingBuffer::StagingBuffer(Queue& queue, std::size_t bytes) : queue_(queue) {
  bytes = std::max<std::size_t>(bytes, 1);
  SpareStorage::BySize& spare = spare_of(queue).by_size;
  auto found = spare.lower_bound(bytes);
  if (found == spare.end() || found->first / 2 > bytes)
    found = spare.emplace(bytes, allocate_storage(queue.device(), StorageKind::Device, bytes));
  held_ = spare.extract(found);
}

StagingBuffer::~StagingBuffer() {
  constexpr std::size_t kMostSpares = 8, kShareOfDevice = 16;
  SpareStorage::BySize& spare = spare_of(queue_).by_size;
  const auto newest = spare.insert(std::move(held_));
  std::size_t bytes = 0;
  for (const auto& [size, storage] : spare) bytes += size;
  const std::size_t most_bytes = queue_.device().capabilities().global_bytes / kShareOfDevice;
  try {
    // The others go first, since the next call is likely to be like this one.
    while (spare.size() > kMostSpares || bytes > most_bytes) {
      const auto other =
          spare.begin() == newest && spare.size() > 1 ? std::next(newest) : spare.begin();
      queue_.keep_until(queue_.mark(), other->second.owner);
      bytes -= other->first;
      spare.erase(other);
    }
  } catch (const std::exception&) {
    return; // The device has failed, and the next call on it says so.
  }
}

} // namespace cuport::runtime
