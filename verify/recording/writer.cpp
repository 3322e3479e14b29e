#include "verify/recording/writer.h"

#include "verify/recording/sent_chunks.h"

#include <stdexcept>

namespace cuport::recording {
namespace {

using format::Kind;

class Encoder {
public:
  Encoder(const SentChunks& chunks, const std::map<CalleePointer, std::uint64_t>& callees)
      : chunks_(chunks), callees_(callees) {}

  const Bytes& bytes() const { return bytes_; }

  template <class T> void put(const T& value) {
    if constexpr (support::Number<T>) {
      append(std::as_bytes(std::span(&value, 1)));
    } else if constexpr (std::ranges::range<T>) {
      if constexpr (format::List<T>) put(static_cast<std::uint32_t>(value.size()));
      if constexpr (support::Number<typename T::value_type>)
        append(std::as_bytes(std::span(value)));
      else
        for (const auto& element : value) put(element);
    } else {
      std::apply([&](const auto&... member) { (put(member), ...); },
                 std::tuple_cat(format::members(value), format::added_in_2(value),
                                format::added_in_3(value)));
    }
  }
  void put(const ChunkPointer& chunk) { put(chunks_.number_of(*chunk)); }
  void put(const CalleePointer& callee) { put(callees_.at(callee)); }

private:
  void append(std::span<const std::byte> more) {
    bytes_.insert(bytes_.end(), more.begin(), more.end());
  }

  const SentChunks& chunks_;
  const std::map<CalleePointer, std::uint64_t>& callees_;
  Bytes bytes_;
};

} // namespace

struct Writer::State {
  Send send;
  Compress compress;
  SentChunks chunks;
  std::map<CalleePointer, std::uint64_t> callees;
  std::uint64_t check = 0;
  Bytes pending; // Small records are sent together.

  void flush() {
    if (!pending.empty()) send(pending);
    pending.clear();
  }

  void emit(std::span<const std::byte> bytes) {
    constexpr std::size_t kBatch = 1 << 16;
    if (pending.size() + bytes.size() > kBatch) flush();
    if (bytes.size() > kBatch)
      send(bytes);
    else
      pending.insert(pending.end(), bytes.begin(), bytes.end());
  }

  void record(Kind kind, std::span<const std::byte> payload, const Hash& hash) {
    if (payload.size() > format::kLargestPayload)
      throw std::length_error("a launch has too many parts to be recorded");
    format::Frame frame = {kind, 0, static_cast<std::uint32_t>(payload.size()), hash};
    if (const auto packed = compress ? compress(payload) : payload;
        packed.size() < payload.size()) {
      payload = packed;
      frame.stored_hash = Hash::of(packed);
    }
    frame.stored_size = payload.size();
    frame.check = check = frame.check_after(check);
    emit(std::as_bytes(std::span(&frame, 1)));
    emit(payload);
  }

  void record(Kind kind, const auto& value) {
    Encoder encoder(chunks, callees);
    encoder.put(value);
    record(kind, encoder.bytes(), Hash::of(encoder.bytes()));
  }

  void introduce(const CalleePointer& callee) {
    if (callees.try_emplace(callee, callees.size()).second) record(Kind::Callee, *callee);
  }
};

Writer::Writer(const Header& header, Send send, Compress compress, std::uint64_t spare_bytes)
    : state_(new State{std::move(send), std::move(compress), SentChunks(spare_bytes)}) {
  state_->emit(std::as_bytes(std::span(format::kMagic)));
  state_->emit(std::as_bytes(std::span(&format::kVersion, 1)));
  state_->record(Kind::Header, header);
  state_->flush();
}

Writer::~Writer() = default;

void Writer::announce(const format::Status& status) {
  state_->record(Kind::Status, status);
  state_->flush();
}

void Writer::add(const Launch& launch) {
  state_->introduce(launch.callee);
  const auto [forget, send] = state_->chunks.prepare(launch);
  if (!forget.empty()) state_->record(Kind::Forget, forget);
  for (const Chunk* chunk : send) state_->record(Kind::Chunk, chunk->bytes(), chunk->hash());
  state_->record(Kind::Launch, launch);
  state_->flush();
}

void Writer::finish(const End& end) {
  for (const Tally& tally : end.tallies) state_->introduce(tally.callee);
  state_->record(Kind::End, end);
  state_->flush();
}

} // namespace cuport::recording
