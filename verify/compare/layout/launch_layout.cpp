#include "verify/compare/layout/launch_layout.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace cuport::compare {
namespace {

using module::MemoryUse;
using module::TypeKind;
using recording::Contents;
using recording::Launch;

class PointerWalk {
public:
  PointerWalk(const Launch& launch, const MemoryUse& memory, const Owners& owners)
      : anchors(launch.regions.size()), launch_(launch), memory_(memory), owners_(owners) {}

  // Looks for pointers among the objects from `anchor` up to `end`.
  void scan(const Contents& contents, const Anchor& anchor, std::int64_t end, bool is_argument) {
    std::vector<std::uint32_t> views = memory_.views[anchor.view].casts;
    views.push_back(anchor.view);
    for (const std::uint32_t index : views) {
      const module::View& view = memory_.views[index];
      if (std::ranges::none_of(view.uses, &module::Use::target)) continue;
      const std::uint64_t size = memory_.types[view.type].size;
      for (std::int64_t at = anchor.origin; at + 8 <= end; at += size % 8 == 0 ? 8 : 1) {
        if (at < 0) continue;
        const std::uint64_t address = bits_at(contents, at, 8);
        const std::optional<std::size_t> region = region_at(launch_, address, true, owners_);
        if (!region) continue;
        const std::uint64_t distance = at - anchor.origin;
        const auto use = std::ranges::find(
            view.uses, first_alike(memory_, view.type, distance % size), &module::Use::offset);
        if (use == view.uses.end() || use->target == 0) continue;
        const auto origin =
            static_cast<std::int64_t>(address - launch_.regions[*region].allocation.address);
        add(*region, {origin, use->target, anchor.parameter, name_of(anchor, view.type, distance)},
            is_argument);
      }
    }
  }

  // The rows of one table, or the nodes of one pool, share an anchor. Arguments never do.
  void add(std::size_t region, Anchor anchor, bool is_own) {
    const auto size =
        static_cast<std::int64_t>(memory_.types[memory_.views[anchor.view].type].size);
    auto end = static_cast<std::int64_t>(launch_.regions[region].allocation.size);
    std::vector<Anchor>& known = anchors[region];
    const auto kin = std::ranges::find_if(known, [&](const Anchor& other) {
      return !is_own && other.view == anchor.view && (other.origin - anchor.origin) % size == 0;
    });
    if (kin != known.end() && kin->origin <= anchor.origin) return;
    if (kin != known.end())
      end = std::min(end, std::exchange(*kin, anchor).origin);
    else
      known.push_back(anchor);
    due_.push_back({region, std::move(anchor), end});
  }

  void finish() {
    for (; !due_.empty(); due_.pop_front())
      scan(launch_.regions[due_.front().region].before, due_.front().anchor, due_.front().end,
           false);
  }

  std::vector<std::vector<Anchor>> anchors;

private:
  struct Pending {
    std::size_t region;
    Anchor anchor;
    std::int64_t end;
  };

  std::string name_of(const Anchor& holder, std::uint32_t type, std::uint64_t distance) const {
    constexpr std::size_t kLongestName = 60; // The nodes of a list would have ever longer ones.
    if (holder.name.size() > kLongestName)
      return holder.name.ends_with("...") ? holder.name : holder.name + "...";
    const std::uint64_t size = memory_.types[type].size;
    return holder.name + (holder.is_single ? "" : '[' + std::to_string(distance / size) + ']') +
           path_to(memory_, type, distance % size);
  }

  const Launch& launch_;
  const MemoryUse& memory_;
  const Owners& owners_;
  std::deque<Pending> due_;
};

// A view of an array's texels, channel by channel.
std::uint32_t add_view(MemoryUse& memory, const recording::TexelFormat& format) {
  constexpr std::uint8_t kSigned = 0, kReal = 2; // Of cudaChannelFormatKind.
  const unsigned size = format.bits[0] / 8;
  if (size != 1 && size != 2 && size != 4) return 0;
  TypeKind kind = format.kind == kSigned ? TypeKind::Signed : TypeKind::Unsigned;
  if (format.kind == kReal && size > 1) kind = size == 2 ? TypeKind::Half : TypeKind::Float;
  memory.views.push_back({static_cast<std::uint32_t>(memory.types.size())});
  memory.types.push_back({kind, size});
  return memory.views.size() - 1;
}

// For memory that no pointer was seen to lead to.
Anchor nameless(const Launch& launch, const recording::Allocation& allocation, MemoryUse& memory) {
  if (allocation.kind == recording::MemoryKind::Array)
    return {0, add_view(memory, allocation.shape.format), "(array)", "(array)"};
  for (const recording::Texture& texture : launch.textures)
    if (texture.address - allocation.address < allocation.size)
      return {0, add_view(memory, texture.format), "(texture)", "(texture)"};
  const std::string name = "(allocation of " + std::to_string(allocation.size) + " bytes)";
  return {0, 0, name, name};
}

} // namespace

std::optional<std::size_t> region_at(const Launch& launch, std::uint64_t address, bool is_pointer,
                                     const Owners& owners) {
  if (const auto owner = owners.find(address); owner != owners.end()) return owner->second;
  const std::vector<recording::Region>& regions = launch.regions;
  const std::uint64_t slack = is_pointer ? kPointerSlack : 0;
  const std::size_t next = std::ranges::upper_bound(regions, address, {},
                                                    [](const recording::Region& region) {
                                                      return region.allocation.address;
                                                    }) -
                           regions.begin();
  std::optional<std::size_t> nearest;
  std::uint64_t distance = slack + 1;
  for (const std::size_t index : {next - 1, next}) {
    if (index >= regions.size() || regions[index].allocation.kind == recording::MemoryKind::Array)
      continue;
    const recording::Allocation& allocation = regions[index].allocation;
    const std::uint64_t offset = address - allocation.address;
    const std::uint64_t gap = index == next ? -offset : offset - std::min(offset, allocation.size);
    if (gap >= distance) continue;
    distance = gap;
    nearest = index;
  }
  return address == 0 ? std::nullopt : nearest;
}

LaunchLayout::LaunchLayout(const Launch& launch, MemoryUse memory,
                           const std::map<std::size_t, NamedRegion>& variables,
                           const Owners& owners)
    : memory_(std::move(memory)) {
  PointerWalk walk(launch, memory_, owners);
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const auto& [name, view] = memory_.arguments.at(i);
    const Anchor anchor{0, view, name, name, true};
    const std::size_t size = launch.arguments[i].size();
    walk.scan(Contents::of(launch.arguments[i]), anchor, static_cast<std::int64_t>(size), true);
    arguments.emplace_back(memory_, size, std::vector{anchor});
  }
  for (const auto& [region, variable] : variables) {
    const bool is_single = memory_.types[memory_.views[variable.view].type].size ==
                           launch.regions[region].allocation.size;
    if (variable.view != 0)
      walk.add(region, {0, variable.view, variable.name, variable.name, is_single}, true);
  }
  walk.finish();

  for (std::size_t i = 0; i < launch.regions.size(); ++i) {
    const recording::Allocation& allocation = launch.regions[i].allocation;
    std::vector<Anchor>& anchors = walk.anchors[i];
    if (anchors.empty()) {
      Anchor& anchor = anchors.emplace_back(nameless(launch, allocation, memory_));
      if (variables.contains(i)) anchor.parameter = anchor.name = variables.at(i).name;
    }
    regions.emplace_back(memory_, allocation.size, std::move(anchors));
  }
}

} // namespace cuport::compare
