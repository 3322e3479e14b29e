// What a fill stores: elements of 1, 2 or 4 bytes, each at a multiple of its size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cuport::runtime {

struct FillPattern {
  static FillPattern of(std::uint32_t value, unsigned element_size) {
    if (element_size == 1) return {(value & 0xFF) * 0x01010101, 1};
    return {element_size == 2 ? (value & 0xFFFF) * 0x00010001 : value, element_size};
  }

  void store(std::byte* start, std::size_t bytes) const {
    if (element_size == 1) return void(std::memset(start, static_cast<int>(word), bytes));
    for (std::size_t at = 0; at < bytes; at += element_size)
      std::memcpy(start + at, &word, element_size);
  }

  std::uint32_t word = 0; // The element, as often as it fits.
  unsigned element_size = 1;
};

} // namespace cuport::runtime
