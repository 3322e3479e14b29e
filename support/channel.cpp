#include "support/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace cuport::support {

std::pair<Descriptor, Descriptor> socket_pair() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw_errno("cannot make a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// Time is counted in slices, so that a stop with Ctrl-Z uses up one of them at most.
void Channel::wait_for(short event) {
  constexpr std::chrono::milliseconds kSlice(250);
  for (std::chrono::duration<double> waited{}; !timeout || waited < *timeout; waited += kSlice) {
    pollfd request = {socket_.number(), event, 0};
    if (poll(&request, 1, timeout || on_idle ? static_cast<int>(kSlice.count()) : -1) > 0) return;
    if (on_idle) on_idle();
  }
  throw ChannelError(true);
}

void Channel::send_bytes(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count > 0)
      bytes = bytes.subspan(count);
    else if (errno == EAGAIN || errno == EINTR)
      wait_for(POLLOUT);
    else
      throw ChannelError();
  }
}

void Channel::receive_bytes(std::span<std::byte> to) {
  while (!to.empty()) {
    const ssize_t count = recv(socket_.number(), to.data(), to.size(), MSG_DONTWAIT);
    if (count > 0)
      to = to.subspan(count);
    else if (count < 0 && (errno == EAGAIN || errno == EINTR))
      wait_for(POLLIN);
    else
      throw ChannelError();
  }
}

void Channel::send_message(const std::string& message) {
  const auto size = static_cast<std::uint32_t>(message.size());
  const std::string whole =
      std::string(reinterpret_cast<const char*>(&size), sizeof size) + message;
  send_bytes(std::as_bytes(std::span(whole)));
}

std::string Channel::receive_message() {
  constexpr std::uint32_t kLongest = 1U << 30;
  std::uint32_t size = 0;
  receive_bytes(std::as_writable_bytes(std::span(&size, 1)));
  if (size > kLongest) throw ChannelError();
  std::string message(size, '\0');
  receive_bytes(std::as_writable_bytes(std::span(message)));
  return message;
}

} // namespace cuport::support
