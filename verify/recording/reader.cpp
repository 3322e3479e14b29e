#include "verify/recording/reader.h"

#include "libraries/routines.h"

#include <zstd.h>

#include <algorithm>
#include <cstring>

namespace cuport::recording {
namespace {

using format::Kind;

bool has_size(const Contents& contents, std::uint64_t size) {
  for (std::size_t i = 0; i + 1 < contents.chunks.size(); ++i)
    if (contents.chunks[i]->bytes().size() != kChunkSize) return false;
  return contents.size() == size;
}

bool fills(const ArrayShape& shape, std::uint64_t size) {
  std::uint64_t product = shape.format.bytes();
  for (const std::uint64_t extent : {shape.width, shape.height, shape.depth})
    if (__builtin_mul_overflow(product, std::max<std::uint64_t>(extent, 1), &product)) return false;
  return product == size;
}

bool is_sound(const Region& region, std::size_t reruns) {
  const std::uint64_t size = region.allocation.size;
  return size <= ~region.allocation.address && has_size(region.before, size) &&
         has_size(region.after, size) && region.reruns.size() == reruns &&
         std::ranges::all_of(region.reruns, [&](const auto& r) { return has_size(r, size); }) &&
         std::ranges::all_of(region.marks,
                             [&](const Mark& mark) {
                               return mark.offset <= size && mark.size <= size - mark.offset;
                             }) &&
         (region.allocation.kind != MemoryKind::Array || fills(region.allocation.shape, size));
}

// The promises of recording.h, which its users follow without further checks.
bool is_sound(const Launch& launch) {
  std::uint64_t end = 0;
  for (const Region& region : launch.regions) {
    if (region.allocation.address < end || !is_sound(region, launch.reruns.size())) return false;
    end = region.allocation.address + region.allocation.size;
  }
  if (!std::ranges::is_sorted(launch.watch.candidates)) return false;
  if (launch.callee->kind != CalleeKind::Blas) return launch.callee->kind == CalleeKind::Kernel;
  const libraries::Routine* routine = libraries::find_routine(launch.callee->symbol);
  return !routine || std::ranges::equal(launch.arguments, routine->operands, {}, &Bytes::size,
                                        &libraries::Operand::size);
}

} // namespace

class Reader::Decoder {
public:
  explicit Decoder(const Reader& reader) : reader_(reader), rest_(reader.payload_) {}

  bool finished() const { return rest_.empty(); }

  template <class T> void get(T& value) {
    if constexpr (support::Number<T>) {
      const auto bytes = take(sizeof value);
      if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>)
        reader_.require(bytes[0] <= static_cast<std::byte>(format::last(T())));
      std::memcpy(&value, bytes.data(), sizeof value);
    } else if constexpr (std::is_same_v<T, Bytes> || std::is_same_v<T, std::string>) {
      const auto bytes = take(number<std::uint32_t>());
      const auto* start = reinterpret_cast<const typename T::value_type*>(bytes.data());
      value.assign(start, start + bytes.size());
    } else if constexpr (format::List<T>) {
      // No element is empty, so a false length runs out of bytes before it takes much memory.
      for (auto left = number<std::uint32_t>(); left > 0; --left) get(value.emplace_back());
    } else if constexpr (std::ranges::range<T>) {
      for (auto& element : value) get(element);
    } else {
      const auto get_all = [&](auto&... member) { (get(member), ...); };
      std::apply(get_all, format::members(value));
      if (reader_.version_ >= 2) std::apply(get_all, format::added_in_2(value));
      if (reader_.version_ >= 3) std::apply(get_all, format::added_in_3(value));
    }
  }
  void get(ChunkPointer& chunk) {
    const auto found = reader_.chunks_.find(number<std::uint64_t>());
    reader_.require(found != reader_.chunks_.end());
    chunk = found->second;
  }
  void get(CalleePointer& callee) {
    const auto index = number<std::uint64_t>();
    reader_.require(index < reader_.callees_.size());
    callee = reader_.callees_[index];
  }

private:
  template <class T> T number() {
    T value;
    get(value);
    return value;
  }
  std::span<const std::byte> take(std::size_t count) {
    reader_.require(count <= rest_.size());
    return std::exchange(rest_, rest_.subspan(count)).first(count);
  }

  const Reader& reader_;
  std::span<const std::byte> rest_;
};

template <class T> T Reader::decode() {
  T value;
  Decoder decoder(*this);
  decoder.get(value);
  require(decoder.finished());
  return value;
}

Reader::Reader(Receive receive, std::string subject, bool is_whole)
    : receive_(std::move(receive)), subject_(std::move(subject)), is_whole_(is_whole) {
  read_start();
  require(read_record().kind == Kind::Header);
  header_ = decode<Header>();
}

void Reader::read_start() {
  std::string magic(format::kMagic.size(), '\0');
  position_ = receive_(std::as_writable_bytes(std::span(magic)));
  if (position_ == 0) throw CutShort(subject_ + " is empty");
  if (!format::kMagic.starts_with(magic.substr(0, position_)))
    throw FormatError(subject_ + " was not made by 'cuport verify --record'");
  record_start_ = position_;
  receive_all(std::as_writable_bytes(std::span(&version_, 1)));
  if (version_ > format::kVersion)
    throw FormatError(subject_ + " has format " + std::to_string(version_) +
                      ", and this cuport reads up to " + std::to_string(format::kVersion) +
                      "; replay it with a newer cuport");
  require(version_ != 0);
}

std::optional<Launch> Reader::next() {
  while (!end_)
    if (std::optional<Launch> launch = step()) return launch;
  return std::nullopt;
}

std::optional<Launch> Reader::step() {
  switch (const format::Frame frame = read_record(); frame.kind) {
  case Kind::Callee: callees_.push_back(std::make_shared<Callee>(decode<Callee>())); break;
  case Kind::Chunk: take_chunk(frame); break;
  case Kind::Forget: forget_chunks(); break;
  case Kind::Status: status_ = decode<format::Status>(); break;
  case Kind::Launch: {
    Launch launch = decode<Launch>();
    require(is_sound(launch));
    status_.running.clear();
    return launch;
  }
  case Kind::End: {
    End end = decode<End>();
    record_start_ = position_;
    std::byte more;
    require(!is_whole_ || receive_({&more, 1}) == 0);
    end_ = std::move(end);
    chunks_.clear();
    bytes_held_ = 0;
    break;
  }
  default: require(false);
  }
  return std::nullopt;
}

format::Frame Reader::read_record() {
  record_start_ = position_;
  format::Frame frame;
  receive_all(std::as_writable_bytes(std::span(&frame, 1)));
  require(frame.check == frame.check_after(check_) && frame.stored_size <= frame.size &&
          frame.size <= (frame.kind == Kind::Chunk ? kChunkSize : format::kLargestPayload));
  check_ = frame.check;

  // The buffer grows only as the bytes do arrive.
  for (std::size_t done = 0; done < frame.stored_size;) {
    const std::size_t step = std::min(frame.stored_size - done, std::max(done, kChunkSize));
    if (stored_.size() < done + step) stored_.resize(done + step);
    receive_all({stored_.data() + done, step});
    done += step;
  }
  payload_ = {stored_.data(), frame.stored_size};
  require(Hash::of(payload_) == frame.stored_hash);
  if (frame.stored_size == frame.size) return frame;

  require(ZSTD_getFrameContentSize(payload_.data(), payload_.size()) == frame.size);
  if (unpacked_.size() < frame.size) unpacked_.resize(frame.size);
  require(ZSTD_decompress(unpacked_.data(), frame.size, payload_.data(), payload_.size()) ==
          frame.size);
  payload_ = {unpacked_.data(), frame.size};
  return frame;
}

void Reader::take_chunk(const format::Frame& frame) {
  require(frame.size > 0);
  const Hash hash = frame.stored_size == frame.size ? frame.stored_hash : Hash::of(payload_);
  chunks_[next_chunk_++] = std::make_shared<Chunk>(payload_, hash);
  bytes_held_ += frame.size;
}

void Reader::forget_chunks() {
  for (const std::uint64_t number : decode<std::vector<std::uint64_t>>()) {
    const auto chunk = chunks_.extract(number);
    require(!chunk.empty());
    bytes_held_ -= chunk.mapped()->bytes().size();
  }
}

void Reader::receive_all(std::span<std::byte> to) {
  const std::size_t count = receive_(to);
  position_ += count;
  if (count < to.size())
    throw CutShort(subject_ + " is cut short after " + std::to_string(position_) +
                   " bytes; copy or record it again");
}

void Reader::require(bool holds) const {
  if (!holds)
    throw FormatError(subject_ + " is damaged at or after byte " + std::to_string(record_start_) +
                      "; copy or record it again");
}

} // namespace cuport::recording
