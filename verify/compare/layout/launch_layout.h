// Lays out all the memory of one recorded launch, by following its pointers.
#pragma once

#include "verify/compare/layout/layout.h"
#include "verify/recording/recording.h"

#include <map>

namespace cuport::compare {

constexpr std::uint64_t kPointerSlack = 4096;

// Pointers that belong to another region than the one they lie in or nearest to, by their values.
using Owners = std::map<std::uint64_t, std::size_t>;

// The region that an address belongs to. Programs also keep pointers just outside their arrays,
// such as `end` and `p - 1`, so with `is_pointer` the nearest region within a page will do.
std::optional<std::size_t> region_at(const recording::Launch& launch, std::uint64_t address,
                                     bool is_pointer, const Owners& owners = {});

struct NamedRegion {
  std::string name;
  std::uint32_t view = 0; // 0 if the kernel does not name the variable.
};

class LaunchLayout {
public:
  // There is an argument for each of `memory`'s. `variables` is by region.
  LaunchLayout(const recording::Launch& launch, module::MemoryUse memory,
               const std::map<std::size_t, NamedRegion>& variables, const Owners& owners);
  LaunchLayout(const LaunchLayout&) = delete;
  LaunchLayout& operator=(const LaunchLayout&) = delete;

  const module::MemoryUse& memory() const { return memory_; }

  std::vector<Layout> regions, arguments;

private:
  module::MemoryUse memory_; // With views of textures added.
};

} // namespace cuport::compare
