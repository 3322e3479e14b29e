// How programs read and write the attributes of cuBLASLt's descriptors and algorithms.
#pragma once

#include "libraries/blas/api/call.h"

#include <cuport/lt_api.h>

#define CUPORT_LT_ATTRIBUTE(name, number, bytes, initial) {number, bytes, initial},

namespace cuport::blas {

struct Attribute {
  int number;
  std::size_t bytes;
  std::uint64_t initial;
};

using Attributes = std::span<const Attribute>;

inline const Attribute& attribute_of(const void* descriptor, Attributes all, int number) {
  const auto found = std::ranges::find(all, number, &Attribute::number);
  expect(descriptor != nullptr, "the descriptor is null");
  expect(found != all.end(), "the attribute is unknown");
  return *found;
}

// With a size of zero it only tells the attribute's.
inline void read_attribute(const void* stored, std::size_t size, void* value, std::size_t bytes,
                           std::size_t* written) {
  expect(bytes == 0 ? written != nullptr : value && bytes == size,
         "the value is null, or its size is not the attribute's");
  if (bytes != 0) std::memcpy(value, stored, bytes);
  if (written) *written = size;
}

inline void write_attribute(void* stored, std::size_t size, const void* value, std::size_t bytes) {
  expect(value && bytes == size, "the value is null, or its size is not the attribute's");
  std::memcpy(stored, value, bytes);
}

} // namespace cuport::blas
