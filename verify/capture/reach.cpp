#include "verify/capture/reach.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace cuport::capture {
namespace {

using namespace recording;

std::uint64_t word_at(const std::byte* at) {
  std::uint64_t word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

// A quick test that most words fail.
struct Bounds {
  std::uint64_t low = ~std::uint64_t{0}, high = 0;

  void include(std::uint64_t first, std::uint64_t last) {
    low = std::min(low, first);
    high = std::max(high, last);
  }
  bool holds(std::uint64_t word) const { return word >= low && word <= high; }
};

class Search {
public:
  Search(Inventory& inventory, Launch& launch) : heap_(inventory.heap), launch_(launch) {
    launch.device_bytes = heap_.bytes;
    if (heap_.between) addresses_.include(heap_.lowest, heap_.highest);
    for (const Allocation& allocation : inventory.allocations) {
      if (!learn(allocation)) continue;
      launch.device_bytes += allocation.size;
      if (allocation.kind != MemoryKind::Array)
        addresses_.include(allocation.address, allocation.address + allocation.size);
    }
    for (const std::uint64_t root : inventory.roots) reach_inside(root);
    for (const Texture& texture : inventory.textures) {
      if (!texture.symbol.empty()) {
        reach(texture);
      } else {
        objects_.emplace(texture.handle, &texture);
        handles_.include(texture.handle, texture.handle);
      }
    }
  }

  // A packed struct may hold a pointer at any offset.
  void scan_argument(const Bytes& argument) {
    for (std::size_t at = 0; at + 8 <= argument.size(); ++at) {
      const std::uint64_t word = word_at(&argument[at]);
      try_handle(word);
      look_around(word, kArgumentSlack);
      try_address(word, known_.contains(word) ? 0 : kArgumentSlack);
    }
  }

  void follow(Snapshots& snapshots) {
    while (!waiting_.empty()) {
      const Allocation& allocation = *waiting_.back();
      waiting_.pop_back();
      launch_.regions.push_back({allocation, snapshots.take(allocation)});
      if (allocation.kind == MemoryKind::Array || allocation.kind == MemoryKind::Host) continue;
      for (const ChunkPointer& chunk : launch_.regions.back().before.chunks)
        if (!is_all_reached() && scanned_.insert(chunk.get()).second) scan_memory(chunk->bytes());
    }
    std::ranges::sort(launch_.regions, {}, [](const Region& r) { return r.allocation.address; });
  }

private:
  struct Known {
    Allocation allocation;
    bool is_reached = false;
  };

  bool is_all_reached() const { return reached_bytes_ == launch_.device_bytes && objects_.empty(); }

  void scan_memory(std::span<const std::byte> bytes) {
    const Bounds addresses = addresses_, handles = handles_;
    for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
      const std::uint64_t word = word_at(bytes.data() + at);
      if (addresses.holds(word)) {
        look_around(word, 0);
        try_address(word, 0);
      }
      if (handles.holds(word)) try_handle(word);
    }
  }

  Known* holder_of(std::uint64_t address) {
    const auto above = known_.upper_bound(address);
    if (above == known_.begin()) return nullptr;
    Known& below = std::prev(above)->second;
    return address - below.allocation.address < below.allocation.size ? &below : nullptr;
  }

  bool learn(const Allocation& allocation) {
    const auto above = known_.lower_bound(allocation.address);
    if (allocation.size == 0 || holder_of(allocation.address) ||
        (above != known_.end() && above->first - allocation.address < allocation.size))
      return false;
    known_.emplace_hint(above, allocation.address, Known{allocation});
    return true;
  }

  void look_around(std::uint64_t word, std::uint64_t slack) {
    if (!heap_.between || word <= slack || word - slack > heap_.highest) return;
    if (slack == 0 && holder_of(word) && !known_.contains(word)) return;
    for (const Allocation& allocation : heap_.between(word - slack - 1, word + slack))
      learn(allocation);
  }

  // The end of one allocation may be the start of the next, and then both are reached.
  void try_address(std::uint64_t word, std::uint64_t slack) {
    auto at = known_.upper_bound(word);
    const auto end = at == known_.end() ? at : std::next(at);
    for (int back = 0; back < 2 && at != known_.begin(); ++back) --at;
    for (; at != end; ++at) {
      const Allocation& allocation = at->second.allocation;
      if (allocation.kind != MemoryKind::Array &&
          word - (allocation.address - slack) <= allocation.size + 2 * slack)
        reach(at->second);
    }
  }

  // A texture and a surface may have the same handle.
  void try_handle(std::uint64_t word) {
    while (const auto object = objects_.extract(word)) reach(*object.mapped());
  }

  void reach_inside(std::uint64_t address) {
    look_around(address, 0);
    if (Known* holder = holder_of(address)) reach(*holder);
  }

  void reach(const Texture& texture) {
    launch_.textures.push_back(texture);
    reach_inside(texture.address);
  }

  void reach(Known& known) {
    if (std::exchange(known.is_reached, true)) return;
    reached_bytes_ += known.allocation.size;
    waiting_.push_back(&known.allocation);
  }

  const Heap& heap_;
  Launch& launch_;
  std::map<std::uint64_t, Known> known_;                 // By address.
  std::multimap<std::uint64_t, const Texture*> objects_; // Those not yet reached, by handle.
  Bounds addresses_, handles_;
  std::uint64_t reached_bytes_ = 0;
  std::vector<const Allocation*> waiting_;
  std::set<const Chunk*> scanned_;
};

} // namespace

void add_reachable(Launch& launch, Inventory inventory, Snapshots& snapshots) {
  Search search(inventory, launch);
  for (const Bytes& argument : launch.arguments) search.scan_argument(argument);
  search.follow(snapshots);
}

} // namespace cuport::capture
