#include "verify/capture/private_copy.h"

#include "verify/capture/reach.h"

#include <algorithm>
#include <cstring>

namespace cuport::capture {
namespace {

using namespace recording;

constexpr std::uint64_t kPage = 4096; // A copy keeps this much of an address.

std::uint64_t start_of(const Region& region) { return region.allocation.address; }

// Gives whether the word has changed.
bool change_word(std::byte* at, const auto& change) {
  std::uint64_t word;
  std::memcpy(&word, at, sizeof word);
  const std::uint64_t changed = change(word);
  std::memcpy(at, &changed, sizeof changed);
  return changed != word;
}

bool change_words(const Allocation& allocation, std::span<std::byte> bytes, const auto& change) {
  bool has_changed = false;
  if (allocation.kind != MemoryKind::Array)
    for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8)
      has_changed |= change_word(&bytes[at], change);
  return has_changed;
}

} // namespace

PrivateCopy::PrivateCopy(Device& device, const std::vector<Region>& regions)
    : device_(device), regions_(regions) {
  for (const Region& region : regions) {
    const Allocation& allocation = region.allocation;
    is_shared_.push_back(device.is_shared_with_host(allocation));
    if (!is_shared_.back()) continue;
    const std::uint64_t first = allocation.address - kArgumentSlack;
    if (blocks_.empty() || first > blocks_.back().last) blocks_.push_back({first});
    blocks_.back().last = allocation.address + allocation.size + kArgumentSlack;
  }
}

bool PrivateCopy::holds(const Allocation& allocation) const {
  return is_shared_[std::ranges::lower_bound(regions_, allocation.address, {}, start_of) -
                    regions_.begin()];
}

void PrivateCopy::allocate() {
  for (Block& block : blocks_) {
    // No pointer to the ends of the scratch memory's neighbours may seem to be one into the copy.
    block.scratch = device_.allocate_scratch(block.last - block.first + 3 * kPage);
    const std::uint64_t room = reinterpret_cast<std::uintptr_t>(block.scratch.get()) + 2 * kPage;
    block.shift = (room - block.first) / kPage * kPage;
    by_scratch_.push_back(&block);
  }
  std::ranges::sort(by_scratch_, {}, [](const Block* each) { return each->first + each->shift; });
}

void PrivateCopy::fill() {
  for (const Region& region : regions_) {
    for (std::size_t i = 0; i < region.before.chunks.size(); ++i) {
      const std::span<const std::byte> old = region.before.chunks[i]->bytes();
      Bytes bytes(old.begin(), old.end());
      if (change_words(region.allocation, bytes, [&](std::uint64_t word) { return moved(word); }) ||
          holds(region.allocation))
        device_.write(place_of(region.allocation), i * kChunkSize, bytes);
    }
  }
}

const PrivateCopy::Block* PrivateCopy::block_at(std::uint64_t address) const {
  const auto block = std::ranges::lower_bound(blocks_, address, {}, &Block::last);
  return block != blocks_.end() && address >= block->first ? &*block : nullptr;
}

// A pointer that lies in no allocation belongs to the nearest.
std::uint64_t PrivateCopy::moved(std::uint64_t word) const {
  const Block* block = block_at(word);
  if (!block) return word;
  std::size_t nearest = std::ranges::upper_bound(regions_, word, {}, start_of) - regions_.begin();
  if (nearest > 0) {
    const Allocation& below = regions_[nearest - 1].allocation;
    const std::uint64_t end = below.address + below.size;
    if (nearest == regions_.size() || word <= end ||
        word - end < start_of(regions_[nearest]) - word)
      --nearest;
  }
  return is_shared_[nearest] ? word + block->shift : word;
}

std::uint64_t PrivateCopy::moved_back(std::uint64_t word) const {
  const auto block = std::ranges::lower_bound(
      by_scratch_, word, {}, [](const Block* each) { return each->last + each->shift; });
  if (block == by_scratch_.end() || word < (*block)->first + (*block)->shift) return word;
  return word - (*block)->shift;
}

// A packed struct may hold a pointer at any offset.
void PrivateCopy::move_argument(std::span<std::byte> argument) const {
  for (std::size_t at = 0; at + 8 <= argument.size();)
    at += change_word(&argument[at], [&](std::uint64_t word) { return moved(word); }) ? 8 : 1;
}

Allocation PrivateCopy::place_of(const Allocation& allocation) const {
  if (!holds(allocation)) return allocation;
  return {MemoryKind::Device, moved(allocation.address), allocation.size};
}

void PrivateCopy::read(const Allocation& from, std::uint64_t offset, std::span<std::byte> to) {
  device_.read(place_of(from), offset, to);
  change_words(from, to, [&](std::uint64_t word) { return moved_back(word); });
}

void PrivateCopy::write(const Allocation& to, std::uint64_t offset,
                        std::span<const std::byte> from) {
  Bytes bytes(from.begin(), from.end());
  change_words(to, bytes, [&](std::uint64_t word) { return moved(word); });
  device_.write(place_of(to), offset, bytes);
}

} // namespace cuport::capture
