#include "verify/recording/contents.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace cuport::recording {

Hash Hash::of(std::span<const std::byte> bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

Chunk::Chunk(std::span<const std::byte> bytes, Hash known)
    : bytes_(std::make_unique_for_overwrite<std::byte[]>(bytes.size())), size_(bytes.size()),
      hash_(known) {
  std::ranges::copy(bytes, bytes_.get());
}

Contents Contents::of(std::span<const std::byte> bytes) {
  Contents contents;
  for (std::size_t at = 0; at < bytes.size(); at += kChunkSize)
    contents.chunks.push_back(
        std::make_shared<Chunk>(bytes.subspan(at, std::min(kChunkSize, bytes.size() - at))));
  return contents;
}

std::uint64_t Contents::size() const {
  return chunks.empty() ? 0 : (chunks.size() - 1) * kChunkSize + chunks.back()->bytes().size();
}

Bytes Contents::flat() const {
  Bytes bytes;
  bytes.reserve(size());
  for (const ChunkPointer& chunk : chunks)
    bytes.insert(bytes.end(), chunk->bytes().begin(), chunk->bytes().end());
  return bytes;
}

bool Contents::operator==(const Contents& other) const {
  return std::ranges::equal(chunks, other.chunks, {}, &Chunk::hash, &Chunk::hash);
}

} // namespace cuport::recording
