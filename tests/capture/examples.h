// Launches and streams that several tests of recordings start from.
#pragma once

#include "verify/recording/file.h"

#include <cstring>
#include <random>
#include <stdexcept>

namespace cuport::recording {

inline Bytes noise(std::size_t size, unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<std::uint64_t> words(size / 8 + 1);
  for (std::uint64_t& word : words) word = random();
  const auto bytes = std::as_bytes(std::span(words)).first(size);
  return {bytes.begin(), bytes.end()};
}

template <class T> Bytes bytes_of(const T& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

template <class T> T value_in(const Contents& contents, std::size_t index = 0) {
  T value;
  const std::size_t offset = index * sizeof value;
  const auto bytes = contents.chunks.at(offset / kChunkSize)->bytes();
  if (offset % kChunkSize + sizeof value > bytes.size()) throw std::out_of_range("no such value");
  std::memcpy(&value, &bytes[offset % kChunkSize], sizeof value);
  return value;
}

struct Whole {
  Header header;
  std::vector<Launch> launches;
  End end;
};

inline Whole read_all(Source& source) {
  Whole whole = {source.header()};
  while (auto launch = source.next()) whole.launches.push_back(std::move(*launch));
  whole.end = source.end();
  return whole;
}

inline std::array<std::uint64_t, 5> counts(const Tally& t) {
  return {t.seen, t.recorded, t.sampled_out, t.filtered_out, t.unrecordable};
}

} // namespace cuport::recording
