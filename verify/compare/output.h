// One region while it is being compared: which of its values still differ without an excuse.
#pragma once

#include "verify/compare/layout/layout.h"
#include "verify/recording/recording.h"

#include <bit>
#include <cstring>

namespace cuport::compare {

// Byte offsets, at a bit each, since every value of a large buffer may be among them.
class Offsets {
public:
  std::uint64_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool contains(std::uint64_t offset) const {
    return offset / 64 < words_.size() && (words_[offset / 64] >> offset % 64 & 1) != 0;
  }
  bool insert(std::uint64_t offset) {
    if (contains(offset)) return false;
    if (offset / 64 >= words_.size()) words_.resize(offset / 64 + 1);
    words_[offset / 64] |= std::uint64_t{1} << offset % 64;
    ++size_;
    return true;
  }
  bool erase(std::uint64_t offset) {
    if (!contains(offset)) return false;
    words_[offset / 64] &= ~(std::uint64_t{1} << offset % 64);
    --size_;
    return true;
  }
  // In rising order. `look` may erase the one that it is given.
  void for_each(const auto& look) const {
    for (std::size_t i = 0; i < words_.size(); ++i)
      for (std::uint64_t rest = words_[i]; rest != 0; rest &= rest - 1)
        look(64 * i + std::countr_zero(rest));
  }

private:
  std::vector<std::uint64_t> words_;
  std::uint64_t size_ = 0;
};

inline std::uint64_t bits_of(const recording::Contents& contents, const Scalar& scalar) {
  return bits_at(contents, scalar.offset, scalar.format.size);
}

inline double value_of(const recording::Contents& contents, const Scalar& scalar) {
  return scalar.format.value_of(bits_of(contents, scalar));
}

class Output {
public:
  Output(std::size_t index, const recording::Region& region, const Layout& layout,
         const recording::Contents& got)
      : index(index), region(region), layout(layout), got(got) {}

  Scalar scalar_at(std::uint64_t offset) const {
    if (offset >= run_.offset && offset < run_.run_end && run_.guesses == 0) {
      Scalar scalar = run_;
      scalar.offset += (offset - run_.offset) & -std::uint64_t{run_.format.size};
      return scalar;
    }
    run_ = layout.output_at(offset);
    if (run_.guesses == 0) return run_;
    const std::uint64_t word = offset / 8 * 8;
    return guessed(run_, offset, bits_at(region.after, word, 8), bits_at(got, word, 8));
  }

  // The scalars whose bits are not the same in both. Padding is none.
  void for_each_difference(const recording::Contents& a, const recording::Contents& b,
                           const auto& look) const {
    std::uint64_t offset = 0;
    for (std::size_t chunk = 0; chunk < a.chunks.size(); ++chunk) {
      if (a.same_chunk(b, chunk)) continue;
      const std::uint64_t start = chunk * recording::kChunkSize;
      const std::span<const std::byte> x = a.chunks[chunk]->bytes(), y = b.chunks[chunk]->bytes();
      for (offset = std::max(offset, start); offset < start + x.size();) {
        const std::size_t at = offset - start;
        if (x[at] == y[at]) {
          offset += at + 8 <= x.size() && std::memcmp(&x[at], &y[at], 8) == 0 ? 8 : 1;
          continue;
        }
        const Scalar scalar = scalar_at(offset);
        if (!scalar.is_padding) look(scalar);
        offset = scalar.offset + scalar.format.size;
      }
    }
  }

  void for_each_open(const auto& look) const {
    open.for_each([&](std::uint64_t offset) { look(scalar_at(offset)); });
  }

  // Excuses a value that could not be compared with anything.
  void leave_out(std::uint64_t offset) {
    if (open.erase(offset)) left_out.insert(offset);
  }

  std::size_t index;
  const recording::Region& region;
  const Layout& layout;
  const recording::Contents& got;
  Offsets open, left_out;
  Offsets timed; // Seen to change with the clock.

private:
  mutable Scalar run_;
};

} // namespace cuport::compare
