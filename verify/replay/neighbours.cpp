#include "verify/replay/neighbours.h"

#include <algorithm>
#include <cstring>

namespace cuport::replay {

std::vector<compare::Owners> other_readings(const recording::Launch& launch) {
  const std::vector<recording::Region>& regions = launch.regions;
  compare::Owners ahead, behind;
  for (const recording::Bytes& argument : launch.arguments) {
    for (std::size_t at = 0; at + 8 <= argument.size(); at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &argument[at], sizeof word);
      const std::optional<std::size_t> own = compare::region_at(launch, word, true);
      if (!own) continue;
      // The start of an allocation is not by chance a little short of the next, but is an end.
      const bool is_start = word == regions[*own].allocation.address;
      if (*own + 1 < regions.size() && !is_start &&
          regions[*own + 1].allocation.address - word <= compare::kPointerSlack)
        ahead[word] = *own + 1;
      if (*own == 0) continue;
      const recording::Allocation& below = regions[*own - 1].allocation;
      if (word - (below.address + below.size) <= (is_start ? 0 : compare::kPointerSlack))
        behind[word] = *own - 1;
    }
  }
  constexpr std::size_t kMost = 8;
  std::vector<compare::Owners> readings;
  for (const compare::Owners& together : {ahead, behind}) {
    if (together.size() > 1) readings.push_back(together);
    for (const auto& alone : together) readings.push_back({alone});
  }
  readings.resize(std::min(readings.size(), kMost));
  return readings;
}

std::optional<recording::Launch> without_neighbours(const recording::Launch& launch,
                                                    const libraries::Routine& routine) {
  if (launch.arguments.size() != routine.operands.size()) return std::nullopt;
  std::vector<std::uint64_t> pointers;
  for (std::size_t i = 0; i < routine.operands.size(); ++i) {
    if (routine.operands[i].role == libraries::Role::Batch) return std::nullopt;
    if (routine.operands[i].is_pointer() && launch.arguments[i].size() == sizeof(std::uint64_t))
      pointers.push_back(libraries::value_at<std::uint64_t>(launch.arguments[i].data()));
  }
  const auto is_neighbour = [&](const recording::Region& region) {
    return std::ranges::none_of(pointers, [&](std::uint64_t pointer) {
      return pointer - region.allocation.address < region.allocation.size;
    });
  };
  if (std::ranges::none_of(launch.regions, is_neighbour)) return std::nullopt;
  recording::Launch narrower = launch;
  std::erase_if(narrower.regions, is_neighbour);
  return narrower;
}

std::uint64_t distance_from_original(const recording::Launch& launch,
                                     const std::vector<recording::Contents>& got) {
  constexpr std::size_t kWord = 4;
  std::uint64_t count = 0;
  for (std::size_t region = 0; region < got.size(); ++region) {
    const recording::Contents& wanted = launch.regions[region].after;
    for (std::size_t chunk = 0; chunk < wanted.chunks.size(); ++chunk) {
      if (wanted.same_chunk(got[region], chunk)) continue;
      const auto one = wanted.chunks[chunk]->bytes(), other = got[region].chunks[chunk]->bytes();
      for (std::size_t at = 0; at < one.size(); at += kWord)
        count += std::memcmp(&one[at], &other[at], std::min(kWord, one.size() - at)) != 0 ? 1 : 0;
    }
  }
  return count;
}

} // namespace cuport::replay
