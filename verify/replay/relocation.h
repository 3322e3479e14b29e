// Turns the reference's addresses and texture handles into the worker's, and back.
//
// On the way in, types decide: a pointer is moved, and so is whatever could hide one if the kernel
// follows pointers that it loads. On the way back no type is needed, since a word that is the
// worker's name for the very address that the reference left cannot be anything else.
#pragma once

#include "verify/replay/plan.h"

namespace cuport::replay {

class Relocation {
public:
  // `placed` answers the plan's Place.
  Relocation(const recording::Launch& launch, const Plan& plan, const Placed& placed);

  // `may_hide`: integers and raw bytes are to be searched too.
  static bool affects(const compare::Layout& layout, bool may_hide);
  void to_worker(const compare::Layout& layout, bool may_hide, std::uint64_t offset,
                 std::span<std::byte> bytes) const;
  // `bytes` are chunk `index` of the region.
  void to_reference(const compare::Layout& layout, const recording::Region& region,
                    std::size_t index, std::span<std::byte> bytes) const;

private:
  std::optional<std::uint64_t> worker_word(const compare::Layout& layout, bool may_hide,
                                           std::uint64_t offset, std::uint64_t word) const;
  std::optional<std::uint64_t> reference_word(std::uint64_t word) const;

  const recording::Launch& launch_;
  const compare::Owners& owners_;
  std::vector<std::uint64_t> addresses_;         // By region.
  std::map<std::uint64_t, std::size_t> regions_; // By the worker's address.
  std::map<std::uint64_t, std::uint64_t> handles_, handles_back_;
};

} // namespace cuport::replay
