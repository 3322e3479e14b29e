// Turns launches into the recording format, for any destination. file.h puts that in a file.
//
// A chunk is sent once and then referred to. The writer also decides when the reader is to forget
// one, so that the reader holds the program's memory as it was last seen, and little more.
#pragma once

#include "verify/recording/format.h"

#include <functional>

namespace cuport::recording {

class Writer {
public:
  using Send = std::function<void(std::span<const std::byte>)>;
  // Gives a zstd frame that lasts until the next call. A pipe is faster without.
  using Compress = std::function<std::span<const std::byte>(std::span<const std::byte>)>;

  // What the reader keeps of chunks that no allocation holds now, in case they come back.
  static constexpr std::uint64_t kSpareBytes = std::uint64_t{128} << 20;

  // All that a call has to say is sent before it returns.
  Writer(const Header& header, Send send, Compress compress = {},
         std::uint64_t spare_bytes = kSpareBytes);
  ~Writer();

  // Optional. If the stream then breaks off or stalls, the reader can tell where, or why.
  void announce(const format::Status& status);
  void add(const Launch& launch);
  void finish(const End& end);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace cuport::recording
