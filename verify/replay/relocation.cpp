#include "verify/replay/relocation.h"

#include <cstring>

namespace cuport::replay {
namespace {

using module::TypeKind;
using module::Use;

std::uint64_t word_at(std::span<const std::byte> bytes, std::size_t at) {
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes[at], sizeof word);
  return word;
}

} // namespace

Relocation::Relocation(const recording::Launch& launch, const Plan& plan, const Placed& placed)
    : launch_(launch), owners_(plan.owners), addresses_(placed.addresses) {
  const std::vector<Sampled>& textures = plan.place.textures;
  for (std::size_t i = 0; i < launch.regions.size(); ++i)
    if (launch.regions[i].allocation.kind != recording::MemoryKind::Array)
      regions_[addresses_.at(i)] = i;
  for (std::size_t i = 0; i < textures.size(); ++i) {
    if (textures[i].variable) continue;
    handles_[textures[i].texture.handle] = placed.handles.at(i);
    handles_back_[placed.handles[i]] = textures[i].texture.handle;
  }
}

bool Relocation::affects(const compare::Layout& layout, bool may_hide) {
  return layout.has_pointers() || (layout.facts() & Use::kHandle) != 0 ||
         (may_hide && layout.may_hide_addresses());
}

std::optional<std::uint64_t> Relocation::worker_word(const compare::Layout& layout, bool may_hide,
                                                     std::uint64_t offset,
                                                     std::uint64_t word) const {
  const auto handle = handles_.find(word);
  std::optional<std::size_t> region = compare::region_at(launch_, word, true, owners_);
  if (!region && handle == handles_.end()) return std::nullopt;
  const compare::Scalar scalar = layout.input_at(offset);
  const compare::Format format = scalar.format;
  const bool is_whole = format.size == 8 && scalar.offset == offset;
  const bool is_pointer = is_whole && (format.kind == TypeKind::Pointer || scalar.is_followed);
  const bool could_be_one =
      may_hide && offset % 8 == 0 &&
      (scalar.guesses != 0 || (!format.is_real() && (is_whole || format.size == 1)));
  // Real CUDA's handles are small numbers, which anything could be.
  if (handle != handles_.end() &&
      ((is_whole && scalar.has(Use::kHandle)) || (could_be_one && word >> 32 != 0)))
    return handle->second;
  if (!is_pointer)
    region = could_be_one ? compare::region_at(launch_, word, false, owners_) : std::nullopt;
  if (!region) return std::nullopt;
  // Where one allocation ends at the start of the next, a pointer that is never followed is an end.
  if (is_pointer && !scalar.is_followed && *region > 0 && !owners_.contains(word)) {
    const recording::Allocation& below = launch_.regions[*region - 1].allocation;
    if (below.address + below.size == word) --*region;
  }
  return word - launch_.regions[*region].allocation.address + addresses_[*region];
}

void Relocation::to_worker(const compare::Layout& layout, bool may_hide, std::uint64_t offset,
                           std::span<std::byte> bytes) const {
  for (std::size_t at = 0; at + 8 <= bytes.size();) {
    const std::optional<std::uint64_t> moved =
        worker_word(layout, may_hide, offset + at, word_at(bytes, at));
    if (moved) std::memcpy(&bytes[at], &*moved, 8);
    at += moved || !layout.is_packed() ? 8 : 1;
  }
}

std::optional<std::uint64_t> Relocation::reference_word(std::uint64_t word) const {
  if (const auto handle = handles_back_.find(word); handle != handles_back_.end())
    return handle->second;
  // Guards keep blocks apart, but variables and scalars have none in front.
  for (const std::uint64_t slack : {std::uint64_t{0}, compare::kPointerSlack}) {
    auto found = regions_.upper_bound(word + slack);
    if (found == regions_.begin()) continue;
    --found;
    const recording::Allocation& allocation = launch_.regions[found->second].allocation;
    if (word + slack - found->first <= allocation.size + 2 * slack)
      return word - found->first + allocation.address;
  }
  return std::nullopt;
}

void Relocation::to_reference(const compare::Layout& layout, const recording::Region& region,
                              std::size_t index, std::span<std::byte> bytes) const {
  const std::span<const std::byte> before = region.before.chunks[index]->bytes();
  const std::span<const std::byte> after = region.after.chunks[index]->bytes();
  for (std::size_t at = 0; at + 8 <= bytes.size(); at += layout.is_packed() ? 1 : 8) {
    const std::uint64_t word = word_at(bytes, at);
    if (word == word_at(after, at)) continue;
    const std::optional<std::uint64_t> back = reference_word(word);
    if (!back) continue;
    const std::uint64_t offset = index * recording::kChunkSize + at;
    const compare::Scalar scalar = layout.output_at(offset);
    if (*back == word_at(after, at) || *back == word_at(before, at) ||
        (scalar.format.size == 8 && scalar.offset == offset && !scalar.format.is_real()))
      std::memcpy(&bytes[at], &*back, 8);
  }
}

} // namespace cuport::replay
