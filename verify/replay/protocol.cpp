#include "verify/replay/protocol.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace cuport::replay {

// Time is counted in slices, so that a stop with Ctrl-Z uses up one of them at most.
void Connection::wait_for(short event) {
  constexpr std::chrono::milliseconds kSlice(250);
  for (std::chrono::duration<double> waited{}; !patience || waited < *patience; waited += kSlice) {
    pollfd request = {socket_.number(), event, 0};
    if (poll(&request, 1, patience ? static_cast<int>(kSlice.count()) : -1) > 0) return;
  }
  throw Broken(true);
}

void Connection::send_bytes(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count > 0)
      bytes = bytes.subspan(count);
    else if (errno == EAGAIN || errno == EINTR)
      wait_for(POLLOUT);
    else
      throw Broken(false);
  }
}

void Connection::receive_bytes(std::span<std::byte> to) {
  while (!to.empty()) {
    const ssize_t count = recv(socket_.number(), to.data(), to.size(), MSG_DONTWAIT);
    if (count > 0)
      to = to.subspan(count);
    else if (count < 0 && (errno == EAGAIN || errno == EINTR))
      wait_for(POLLIN);
    else
      throw Broken(false);
  }
}

void Connection::send_message(const std::string& message) {
  std::string whole;
  module::append_fixed(whole, static_cast<std::uint32_t>(message.size()));
  whole += message;
  send_bytes(std::as_bytes(std::span(whole)));
}

std::string Connection::receive_message() {
  constexpr std::uint32_t kLongest = 1U << 30;
  std::string message(sizeof(std::uint32_t), '\0');
  receive_bytes(std::as_writable_bytes(std::span(message)));
  const auto size = module::fixed_at<std::uint32_t>(message, 0);
  if (size > kLongest) throw Broken(false);
  message.resize(size);
  receive_bytes(std::as_writable_bytes(std::span(message)));
  return message;
}

} // namespace cuport::replay
