// The header of what cuport-cc keeps in object files. It stands, little-endian, in front of
// contents in the encoding of support/encoding.h:
//
//   8 bytes of magic, u32 version, u64 length of the contents, u64 XXH3 of the contents
#pragma once

#include "support/encoding.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cuport::module {

using support::Is;

constexpr std::size_t kHeaderSize = 28;

template <class T> void append_fixed(std::string& bytes, T value) {
  for (std::size_t i = 0; i < sizeof(T); ++i) bytes += static_cast<char>(value >> (8 * i));
}

template <class T> T fixed_at(std::string_view bytes, std::size_t at) {
  T value = 0;
  for (std::size_t i = 0; i < sizeof(T); ++i)
    value |= T{static_cast<std::uint8_t>(bytes[at + i])} << (8 * i);
  return value;
}

// The header, then the contents.
inline std::string seal(std::string_view magic, std::uint32_t version, std::string_view contents) {
  std::string bytes(magic);
  append_fixed(bytes, version);
  append_fixed<std::uint64_t>(bytes, contents.size());
  append_fixed<std::uint64_t>(bytes, XXH3_64bits(contents.data(), contents.size()));
  return bytes.append(contents);
}

// These need a whole header.
inline std::uint32_t version_of(std::string_view bytes) {
  return fixed_at<std::uint32_t>(bytes, 8);
}
inline std::uint64_t length_of(std::string_view bytes) {
  return fixed_at<std::uint64_t>(bytes, 12);
}
inline std::uint64_t checksum_of(std::string_view bytes) {
  return fixed_at<std::uint64_t>(bytes, 20);
}
inline bool is_intact(std::string_view bytes) {
  const std::string_view contents = bytes.substr(kHeaderSize);
  return length_of(bytes) == contents.size() &&
         checksum_of(bytes) == XXH3_64bits(contents.data(), contents.size());
}

} // namespace cuport::module
