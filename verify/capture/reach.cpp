#include "verify/capture/reach.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace cuport::capture {
namespace {

using namespace recording;

// Code that counts from 1, or that has a halo, passes pointers to just outside an allocation.
constexpr std::uint64_t kArgumentSlack = 4096;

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
  Search(Inventory& inventory, Launch& launch)
      : allocations_(inventory.allocations), launch_(launch) {
    std::erase_if(allocations_, [](const Allocation& a) { return a.size == 0; });
    std::ranges::sort(allocations_, {}, &Allocation::address);
    reached_.resize(allocations_.size());
    for (const Allocation& allocation : allocations_) {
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
      try_address(word, is_start(word) ? 0 : kArgumentSlack);
    }
  }

  void follow(Snapshots& snapshots) {
    while (!waiting_.empty()) {
      const Allocation& allocation = allocations_[waiting_.back()];
      waiting_.pop_back();
      launch_.regions.push_back({allocation, snapshots.take(allocation)});
      if (allocation.kind == MemoryKind::Array || allocation.kind == MemoryKind::Host) continue;
      for (const ChunkPointer& chunk : launch_.regions.back().before.chunks)
        if (!is_all_reached() && scanned_.insert(chunk.get()).second) scan_memory(chunk->bytes());
    }
    std::ranges::sort(launch_.regions, {}, [](const Region& r) { return r.allocation.address; });
  }

private:
  bool is_all_reached() const { return reached_count_ == allocations_.size() && objects_.empty(); }

  void scan_memory(std::span<const std::byte> bytes) {
    const Bounds addresses = addresses_, handles = handles_;
    for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
      const std::uint64_t word = word_at(bytes.data() + at);
      if (addresses.holds(word)) try_address(word, 0);
      if (handles.holds(word)) try_handle(word);
    }
  }

  std::size_t first_above(std::uint64_t address) const {
    return std::ranges::upper_bound(allocations_, address, {}, &Allocation::address) -
           allocations_.begin();
  }

  bool is_start(std::uint64_t address) const {
    return std::ranges::binary_search(allocations_, address, {}, &Allocation::address);
  }

  // The end of one allocation may be the start of the next, and then both are reached.
  void try_address(std::uint64_t word, std::uint64_t slack) {
    const std::size_t above = first_above(word);
    for (std::size_t i = above < 2 ? 0 : above - 2; i <= above && i < allocations_.size(); ++i) {
      const Allocation& allocation = allocations_[i];
      if (allocation.kind == MemoryKind::Array ||
          word - (allocation.address - slack) > allocation.size + 2 * slack)
        continue;
      reach(i);
    }
  }

  // A texture and a surface may have the same handle.
  void try_handle(std::uint64_t word) {
    while (const auto object = objects_.extract(word)) reach(*object.mapped());
  }

  void reach_inside(std::uint64_t address) {
    const std::size_t above = first_above(address);
    if (above > 0 && address - allocations_[above - 1].address < allocations_[above - 1].size)
      reach(above - 1);
  }

  void reach(const Texture& texture) {
    launch_.textures.push_back(texture);
    reach_inside(texture.address);
  }

  void reach(std::size_t index) {
    if (reached_[index]) return;
    reached_[index] = true;
    ++reached_count_;
    waiting_.push_back(index);
  }

  std::vector<Allocation>& allocations_;
  Launch& launch_;
  std::multimap<std::uint64_t, const Texture*> objects_; // Those not yet reached, by handle.
  Bounds addresses_, handles_;
  std::vector<bool> reached_;
  std::size_t reached_count_ = 0;
  std::vector<std::size_t> waiting_;
  std::set<const Chunk*> scanned_;
};

} // namespace

void add_reachable(Launch& launch, Inventory inventory, Snapshots& snapshots) {
  Search search(inventory, launch);
  for (const Bytes& argument : launch.arguments) search.scan_argument(argument);
  search.follow(snapshots);
}

} // namespace cuport::capture
