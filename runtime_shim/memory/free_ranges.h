// Which parts of a slab are free.
#pragma once

#include <cstddef>
#include <map>
#include <optional>

namespace cuport::runtime {

class FreeRanges {
public:
  FreeRanges(std::size_t start, std::size_t size) : size_(size), ranges_{{start, size}} {}

  // The start of the first range that is large enough.
  std::optional<std::size_t> take(std::size_t size) {
    for (auto range = ranges_.begin(); range != ranges_.end(); ++range) {
      const auto [start, room] = *range;
      if (room < size) continue;
      ranges_.erase(range);
      if (room > size) ranges_.emplace(start + size, room - size);
      return start;
    }
    return std::nullopt;
  }

  void give_back(std::size_t start, std::size_t size) {
    auto next = ranges_.lower_bound(start);
    if (next != ranges_.end() && next->first == start + size) {
      size += next->second;
      next = ranges_.erase(next);
    }
    if (next != ranges_.begin() && std::prev(next)->first + std::prev(next)->second == start)
      std::prev(next)->second += size;
    else
      ranges_.emplace(start, size);
  }

  bool is_all_free() const { return ranges_.size() == 1 && ranges_.begin()->second == size_; }

private:
  std::size_t size_;
  std::map<std::size_t, std::size_t> ranges_; // Start to size.
};

} // namespace cuport::runtime
