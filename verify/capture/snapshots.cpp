#include "verify/capture/snapshots.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace cuport::capture {
namespace {

using namespace recording;

// Long enough for a copy from a GPU to reach its speed.
constexpr std::uint64_t kStagingSize = 16 * kChunkSize;

// Marks the words that differ. Beyond a few hundred marks, the last one grows to cover the rest.
void mark_differences(std::span<const std::byte> one, std::span<const std::byte> other,
                      std::uint64_t offset, MarkKind kind, std::vector<Mark>& marks) {
  constexpr std::size_t kWord = 4, kMostMarks = 256;
  std::size_t added = 0;
  for (std::size_t at = 0; at < one.size(); at += kWord) {
    const std::size_t size = std::min(kWord, one.size() - at);
    if (std::memcmp(&one[at], &other[at], size) == 0) continue;
    const bool adjoins = added > 0 && marks.back().offset + marks.back().size == offset + at;
    if (!adjoins && added < kMostMarks) {
      marks.push_back({kind, offset + at});
      ++added;
    }
    marks.back().size = offset + at + size - marks.back().offset;
  }
}

} // namespace

template <class Visit> void Snapshots::each_chunk(const Allocation& allocation, Visit visit) {
  staging_.resize(std::max(staging_.size(), std::min(kStagingSize, allocation.size)));
  std::vector<Hash> hashes;
  for (std::uint64_t start = 0; start < allocation.size; start += kStagingSize) {
    const auto batch = std::span(staging_).first(std::min(kStagingSize, allocation.size - start));
    if (allocation.kind == MemoryKind::Host)
      std::memcpy(batch.data(), reinterpret_cast<void*>(allocation.address + start), batch.size());
    else
      memory_->read(allocation, start, batch);
    for (std::size_t at = 0; at < batch.size(); at += kChunkSize) {
      const Piece bytes = batch.subspan(at, std::min(kChunkSize, batch.size() - at));
      visit((start + at) / kChunkSize, bytes, hashes.emplace_back(Hash::of(bytes)));
    }
  }
  present_[allocation.address] = std::move(hashes);
}

ChunkPointer Snapshots::keep(Piece bytes, const Hash& hash) {
  ChunkPointer& chunk = kept_[hash];
  if (!chunk) chunk = std::make_shared<Chunk>(bytes, hash);
  return chunk;
}

Contents Snapshots::take(const Allocation& allocation) {
  Contents contents;
  each_chunk(allocation, [&](std::size_t, Piece bytes, const Hash& hash) {
    contents.chunks.push_back(keep(bytes, hash));
  });
  return contents;
}

void Snapshots::take_rerun(Region& region, Variation variation) {
  Contents contents = region.after;
  each_chunk(region.allocation, [&](std::size_t index, Piece bytes, const Hash& hash) {
    const std::size_t cost = kept_.contains(hash) ? 0 : bytes.size();
    if (cost <= rerun_bytes_) {
      rerun_bytes_ -= cost;
      contents.chunks[index] = keep(bytes, hash);
    } else if (variation != Variation::Rounding) {
      const auto kind =
          variation == Variation::Poison ? MarkKind::Undefined : MarkKind::OrderDependent;
      mark_differences(bytes, contents.chunks[index]->bytes(), index * kChunkSize, kind,
                       region.marks);
    }
  });
  region.reruns.push_back(std::move(contents));
}

void Snapshots::restore(const Allocation& allocation, const Contents& wanted) {
  if (!present_.contains(allocation.address)) each_chunk(allocation, [](const auto&...) {});
  std::vector<Hash>& present = present_[allocation.address];
  for (std::size_t i = 0; i < present.size(); ++i) {
    const Chunk& chunk = *wanted.chunks[i];
    if (std::exchange(present[i], chunk.hash()) == chunk.hash()) continue;
    if (allocation.kind == MemoryKind::Host)
      std::ranges::copy(chunk.bytes(), reinterpret_cast<std::byte*>(allocation.address));
    else
      memory_->write(allocation, i * kChunkSize, chunk.bytes());
  }
}

} // namespace cuport::capture
