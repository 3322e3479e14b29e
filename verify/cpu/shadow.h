// A Cell for each piece of the memory that a launch touches.
//
// The pieces of a page are as large as its narrowest access allows: eight bytes at first, and down
// to one. So threads that store neighbouring bytes never seem to share one.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace cuport::reference {

template <class Cell> class Shadow {
public:
  // Calls `look(cell, address, size)` for each piece.
  void each(std::uintptr_t address, std::uint64_t size, const auto& look) {
    const auto fitting = static_cast<unsigned>(std::countr_zero(address | size | 8));
    for (const std::uintptr_t end = address + size; address < end;) {
      Page& page = page_at(address / kPageSize);
      if (fitting < page.shift || page.cells.empty()) refine(page, fitting);
      const unsigned piece = 1U << page.shift;
      look(page.cells[address % kPageSize >> page.shift], address, piece);
      address += piece;
    }
  }

  bool has_page_of(std::uintptr_t address) const { return pages_.contains(address / kPageSize); }
  std::uint64_t cell_count() const { return cell_count_; }

private:
  static constexpr std::uintptr_t kPageSize = 1024;

  struct Page {
    std::uintptr_t number = 0;
    unsigned shift = 0;
    std::vector<Cell> cells;
  };

  Page& page_at(std::uintptr_t number) {
    Page*& recent = recent_[(number ^ number >> 8) % recent_.size()];
    if (!recent || recent->number != number)
      recent = &pages_.try_emplace(number, Page{number}).first->second;
    return *recent;
  }

  void refine(Page& page, unsigned shift) {
    std::vector<Cell> finer(kPageSize >> shift);
    for (std::size_t i = 0; i < finer.size() && !page.cells.empty(); ++i)
      finer[i] = page.cells[i >> (page.shift - shift)];
    cell_count_ += finer.size() - page.cells.size();
    page.cells = std::move(finer);
    page.shift = shift;
  }

  std::unordered_map<std::uintptr_t, Page> pages_;
  std::array<Page*, 256> recent_{};
  std::uint64_t cell_count_ = 0;
};

} // namespace cuport::reference
