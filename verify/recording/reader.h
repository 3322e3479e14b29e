// Turns the recording format into launches, from any origin. file.h has the usual ones.
#pragma once

#include "verify/recording/format.h"

#include <functional>
#include <unordered_map>

namespace cuport::recording {

// The bytes were good as far as they went, but there was no end record.
class CutShort : public FormatError {
public:
  using FormatError::FormatError;
};

class Reader : public Source {
public:
  // Fills the span and gives the count, which falls short only at the end of the bytes.
  using Receive = std::function<std::size_t(std::span<std::byte>)>;

  // `subject` starts the text of errors: "the recording 'a.rec'". With `is_whole`, bytes after the
  // end record count as damage; otherwise they are not asked for.
  Reader(Receive receive, std::string subject, bool is_whole);

  const Header& header() const override { return header_; }
  std::optional<Launch> next() override;
  const End& end() const override { return end_.value(); }

  // Reads one record, for whoever must not wait for a whole launch.
  std::optional<Launch> step();
  bool has_ended() const { return end_.has_value(); }

  // What the writer last announced, less any launch that has arrived since.
  const format::Status& status() const { return status_; }
  std::uint64_t bytes_held() const { return bytes_held_; }

private:
  class Decoder;

  void read_start();
  format::Frame read_record();
  template <class T> T decode();
  void take_chunk(const format::Frame& frame);
  void forget_chunks();
  void receive_all(std::span<std::byte> to);
  void require(bool holds) const;

  Receive receive_;
  std::string subject_;
  bool is_whole_;
  std::uint32_t version_ = 0;
  std::uint64_t position_ = 0, record_start_ = 0, check_ = 0;
  Bytes stored_, unpacked_;
  std::span<const std::byte> payload_; // In one of those two.

  Header header_;
  std::vector<CalleePointer> callees_;
  std::unordered_map<std::uint64_t, ChunkPointer> chunks_;
  std::uint64_t next_chunk_ = 0, bytes_held_ = 0;
  format::Status status_;
  std::optional<End> end_;
};

} // namespace cuport::recording
