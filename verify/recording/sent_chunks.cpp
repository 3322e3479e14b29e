#include "verify/recording/sent_chunks.h"

#include <algorithm>
#include <utility>

namespace cuport::recording {
namespace {

constexpr std::uint64_t kOverhead = 256; // What it costs to keep track of a chunk, however small.

} // namespace

SentChunks::Changes SentChunks::prepare(const Launch& launch) {
  Changes changes;
  const std::vector<Hash> previous = std::exchange(launch_, {});
  for (const Region& region : launch.regions) {
    hold(region.before, launch_, changes);
    hold(region.after, launch_, changes);
    for (const Contents& rerun : region.reruns) hold(rerun, launch_, changes);
    remember(region, changes);
  }
  release(previous);

  // Nobody tells us of frees. What exceeds all that the program has had at once must be such.
  seen_limit_ = std::max(seen_limit_, launch.device_bytes + spare_limit_ / 4);
  while (seen_cost_ > seen_limit_) drop(seen_.find(ages_.front()));
  for (; spare_cost_ > spare_limit_; spares_.pop_front()) {
    const auto oldest = entries_.find(spares_.front());
    changes.forget.push_back(oldest->second.number);
    spare_cost_ -= oldest->second.cost;
    entries_.erase(oldest);
  }
  return changes;
}

void SentChunks::hold(const Contents& contents, std::vector<Hash>& holder, Changes& changes) {
  for (const ChunkPointer& chunk : contents.chunks) {
    const auto [place, is_new] = entries_.try_emplace(chunk->hash());
    Entry& entry = place->second;
    if (is_new) {
      entry = {.number = next_number_++, .cost = chunk->bytes().size() + kOverhead};
      changes.send.push_back(chunk.get());
    } else if (entry.holders == 0) {
      spares_.erase(entry.spare);
      spare_cost_ -= entry.cost;
    }
    ++entry.holders;
    holder.push_back(chunk->hash());
  }
}

void SentChunks::release(const std::vector<Hash>& holder) {
  for (const Hash& hash : holder) {
    Entry& entry = entries_.at(hash);
    if (--entry.holders > 0) continue;
    entry.spare = spares_.insert(spares_.end(), hash);
    spare_cost_ += entry.cost;
  }
}

// What was seen before at these addresses is out of date, or has been freed.
void SentChunks::remember(const Region& region, Changes& changes) {
  const std::uint64_t start = region.allocation.address, size = region.allocation.size;
  if (size == 0) return;
  auto old = seen_.lower_bound(start);
  if (old != seen_.begin() && start - std::prev(old)->first < std::prev(old)->second.size) --old;
  while (old != seen_.end() && old->first < start + size) old = drop(old);

  Seen& seen = seen_[start] = {.size = size, .age = ages_.insert(ages_.end(), start)};
  hold(region.after, seen.chunks, changes);
  seen_cost_ += size + kOverhead;
}

SentChunks::SeenMap::iterator SentChunks::drop(SeenMap::iterator seen) {
  release(seen->second.chunks);
  ages_.erase(seen->second.age);
  seen_cost_ -= seen->second.size + kOverhead;
  return seen_.erase(seen);
}

} // namespace cuport::recording
