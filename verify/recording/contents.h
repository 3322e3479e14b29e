// The bytes of an allocation at one moment.
//
// Most of memory is the same before and after a launch, and from one launch to the next. So bytes
// are held in chunks that never change, which snapshots share, and which a file stores once.
// Copying a Contents copies no bytes.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace cuport::recording {

using Bytes = std::vector<std::byte>;

// A multiple of every scalar's size. Only the last chunk of a Contents is shorter.
constexpr std::size_t kChunkSize = std::size_t{256} << 10;

struct Hash {
  std::uint64_t low = 0, high = 0;

  static Hash of(std::span<const std::byte> bytes);
  auto operator<=>(const Hash&) const = default;
};

class Chunk {
public:
  explicit Chunk(std::span<const std::byte> bytes) : Chunk(bytes, Hash::of(bytes)) {}
  Chunk(std::span<const std::byte> bytes, Hash known);

  std::span<const std::byte> bytes() const { return {bytes_.get(), size_}; }
  const Hash& hash() const { return hash_; }

private:
  std::unique_ptr<std::byte[]> bytes_;
  std::size_t size_;
  Hash hash_;
};

using ChunkPointer = std::shared_ptr<const Chunk>;

struct Contents {
  std::vector<ChunkPointer> chunks; // chunks[i] starts at byte i * kChunkSize.

  static Contents of(std::span<const std::byte> bytes);

  std::uint64_t size() const;
  Bytes flat() const;

  // Both look at hashes only.
  bool same_chunk(const Contents& other, std::size_t index) const {
    return chunks[index]->hash() == other.chunks[index]->hash();
  }
  bool operator==(const Contents& other) const;
};

} // namespace cuport::recording
