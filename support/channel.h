// One end of the socket between a tool and its worker process. It carries whatever encode() takes.
// The two are built together, so nothing here has a version.
#pragma once

#include "support/descriptor.h"
#include "support/encoding.h"

#include <chrono>
#include <functional>

namespace cuport::support {

// A worker's end. Drivers print too, so it is not standard output.
constexpr int kWorkerSocket = 3;

// Not a pipe, so that writing to a process that has died raises no signal.
std::pair<Descriptor, Descriptor> socket_pair();

// The other side has gone, talks nonsense, or has let the deadline pass.
class ChannelError : public std::runtime_error {
public:
  explicit ChannelError(bool timed_out = false)
      : std::runtime_error("the connection broke"), timed_out(timed_out) {}

  bool timed_out;
};

// Everything throws ChannelError.
class Channel {
public:
  explicit Channel(Descriptor socket = {}) : socket_(std::move(socket)) {}

  void send(const auto& value) { send_message(encode(value)); }
  template <class T> T receive() { return decode<T, ChannelError>(receive_message()); }
  void send_bytes(std::span<const std::byte> bytes);
  void receive_bytes(std::span<std::byte> to);

  // The longest that the other side may be silent.
  std::optional<std::chrono::duration<double>> timeout;
  // Called four times a second while it is silent. It may throw.
  std::function<void()> on_idle;

private:
  void send_message(const std::string& message);
  std::string receive_message();
  void wait_for(short event);

  Descriptor socket_;
};

} // namespace cuport::support
