#include "verify/cpu/memory.h"

#include <sys/stat.h>

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <set>
#include <utility>

namespace cuport::reference {
namespace {

using recording::Allocation;
using recording::MemoryKind;

recording::TexelFormat format_of(const cudaChannelFormatDesc& format) {
  const auto narrow = [](int number) { return static_cast<std::uint8_t>(number); };
  return {{narrow(format.x), narrow(format.y), narrow(format.z), narrow(format.w)},
          narrow(format.f)};
}

struct Lister final : AddressSpace::Visitor {
  void add(const MemoryFacts& memory) override {
    if (memory.kind == MemoryFacts::Kind::Descriptors) {
      descriptors.insert(reinterpret_cast<std::uintptr_t>(memory.start));
      return;
    }
    constexpr MemoryKind kKinds[] = {MemoryKind::Device, MemoryKind::Managed, MemoryKind::Pinned,
                                     MemoryKind::Array};
    all.allocations.push_back({.kind = kKinds[static_cast<int>(memory.kind)],
                               .address = reinterpret_cast<std::uintptr_t>(memory.start),
                               .size = memory.size,
                               .shape = {format_of(memory.format), memory.extent.width,
                                         memory.extent.height, memory.extent.depth, memory.flags}});
  }

  void add(const TextureFacts& facts) override {
    const cudaTextureDesc& settings = facts.settings;
    recording::Texture texture{
        .handle = facts.handle,
        .is_surface = facts.is_surface,
        .address = reinterpret_cast<std::uintptr_t>(facts.texels),
        .linear_filter = settings.filterMode == cudaFilterModeLinear,
        .normalized_reads = settings.readMode == cudaReadModeNormalizedFloat,
        .normalized_coordinates = settings.normalizedCoords != 0,
        .border = std::bit_cast<std::array<std::uint32_t, 4>>(settings.borderColor)};
    std::ranges::copy(settings.addressMode, texture.address_modes.begin());
    if (facts.resource.resType == cudaResourceTypeLinear) {
      texture.resource = recording::ResourceKind::Linear;
      texture.format = format_of(facts.resource.res.linear.desc);
      texture.width = facts.width;
    } else if (facts.resource.resType == cudaResourceTypePitch2D) {
      const auto& plane = facts.resource.res.pitch2D;
      texture.resource = recording::ResourceKind::Pitch2D;
      texture.format = format_of(plane.desc);
      texture.width = plane.width;
      texture.height = plane.height;
      texture.pitch = plane.pitchInBytes;
    }
    all.textures.push_back(texture);
  }

  capture::Inventory all;
  std::set<std::uint64_t> descriptors;
};

void add_bound_reference(const VariableFacts& reference,
                         std::vector<recording::Texture>& textures) {
  const auto found = std::ranges::find(textures, reference.value, &recording::Texture::handle);
  if (found == textures.end() || reference.value == 0) return;
  recording::Texture bound = *found;
  bound.handle = 0;
  bound.symbol = reference.symbol;
  textures.push_back(bound);
}

} // namespace

capture::Inventory take_inventory(const AddressSpace& address_space,
                                  std::span<const VariableFacts> variables,
                                  std::string_view source_file) {
  Lister lister;
  address_space.list_textures(lister);
  capture::Inventory& all = lister.all;
  const auto between = [&address_space, own = std::move(lister.descriptors)](std::uint64_t first,
                                                                             std::uint64_t last) {
    Lister found;
    address_space.list_memory(first, last, found);
    std::erase_if(found.all.allocations,
                  [&](const Allocation& a) { return own.contains(a.address); });
    return std::move(found.all.allocations);
  };
  const MemoryExtent extent = address_space.extent();
  all.heap = {between, extent.lowest, extent.highest, extent.bytes};
  for (const VariableFacts& variable : variables) {
    if (variable.is_texture) {
      add_bound_reference(variable, all.textures);
      continue;
    }
    Allocation& memory =
        all.allocations.emplace_back(between(variable.value, variable.value).at(0));
    if (memory.kind == MemoryKind::Managed) all.managed_variables.push_back(memory.address);
    memory.kind = MemoryKind::Variable;
    // Linked sources may each have a static variable of one name.
    const bool is_unique =
        variable.identity == variable.symbol ||
        std::ranges::count(variables, variable.symbol, &VariableFacts::symbol) == 1;
    memory.symbol = is_unique ? variable.symbol : variable.identity;
    memory.file = source_file;
    all.roots.push_back(variable.value);
  }
  for (const Allocation& listed : all.allocations) all.heap.bytes -= listed.size;
  return std::move(all);
}

capture::Inventory listed_whole(capture::Inventory inventory) {
  const capture::Heap heap = std::exchange(inventory.heap, {});
  if (heap.between)
    std::ranges::move(heap.between(heap.lowest, heap.highest),
                      std::back_inserter(inventory.allocations));
  return inventory;
}

capture::Inventory HostMemory::inventory(const recording::Callee& /*callee*/,
                                         const std::vector<recording::Bytes>& /*arguments*/) {
  capture::Inventory inventory = list_();
  managed_variables_ = inventory.managed_variables;
  return inventory;
}

// Another process may share registered memory. Managed memory is safe while the only thread is
// here.
bool HostMemory::is_shared_with_host(const Allocation& allocation) {
  if (allocation.kind == MemoryKind::Pinned) return true;
  if (allocation.kind != MemoryKind::Managed &&
      std::ranges::count(managed_variables_, allocation.address) == 0)
    return false;
  constexpr nlink_t kLinksWithOneThread = 3;
  struct stat threads{};
  return stat("/proc/self/task", &threads) != 0 || threads.st_nlink != kLinksWithOneThread;
}

std::shared_ptr<void> HostMemory::allocate_scratch(std::uint64_t size) {
  return std::make_shared<std::byte[]>(size);
}

recording::Reference HostMemory::describe() {
  return {recording::ReferenceKind::Cpu, "the original kernels, compiled for the CPU"};
}

void HostMemory::read(const Allocation& from, std::uint64_t offset, std::span<std::byte> to) {
  std::memcpy(to.data(), reinterpret_cast<const void*>(from.address + offset), to.size());
}

void HostMemory::write(const Allocation& to, std::uint64_t offset,
                       std::span<const std::byte> from) {
  std::memcpy(reinterpret_cast<void*>(to.address + offset), from.data(), from.size());
}

std::string HostMemory::describe_address(std::uintptr_t address) const {
  constexpr std::uint64_t kNullPages = 1 << 20, kNear = std::uint64_t{1} << 34;
  // The processor does not say which address it was, if it is not even a possible one.
  if (address == 0) return "a null or impossible address";
  char text[32];
  std::snprintf(text, sizeof text, "the address %#" PRIxPTR, address);
  if (address < kNullPages) return text + std::string(", which comes from a null pointer");
  std::string place = ", which is in no allocation";
  std::uint64_t least = kNear;
  for (const Allocation& memory : listed_whole(list_()).allocations) {
    const bool is_before = address < memory.address;
    const std::uint64_t distance =
        is_before ? memory.address - address : address - (memory.address + memory.size);
    if (distance >= least) continue;
    least = distance;
    place = ", which is in no allocation; the nearest, of " + std::to_string(memory.size) +
            " bytes, " + (is_before ? "starts " : "ends ") + std::to_string(distance) + " bytes " +
            (is_before ? "after" : "before") + " it";
  }
  return text + place;
}

} // namespace cuport::reference
