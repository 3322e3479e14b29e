#include "verify/capture/settings.h"

#include "support/environment.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <sstream>

namespace cuport::capture {
namespace {

// Private to one release: `cuport` sets them for a recorder of its own toolkit.
constexpr const char* kSocket = "CUPORT_RECORDER_SOCKET";
constexpr const char* kAll = "CUPORT_RECORDER_ALL";
constexpr const char* kReruns = "CUPORT_RECORDER_RERUNS";
constexpr const char* kSeconds = "CUPORT_RECORDER_SECONDS";
constexpr const char* kKernels = "CUPORT_RECORDER_KERNELS";

// `attach` is bind or connect.
support::Descriptor socket_at(const std::string& name, int flags, const auto& attach) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
  support::Descriptor end(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
  while (!end || attach(end.number(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0)
    if (errno != EINTR) support::throw_errno("cannot open the recorder's socket");
  return end;
}

} // namespace

support::Descriptor Channel::listen() const {
  support::Descriptor end = socket_at(name, SOCK_NONBLOCK, ::bind);
  if (::listen(end.number(), SOMAXCONN) != 0) support::throw_errno("cannot listen for recorders");
  return end;
}

support::Descriptor Channel::connect() const {
  support::Descriptor end = socket_at(name, 0, ::connect);
  constexpr int kBuffer = 1 << 20; // Only for speed.
  setsockopt(end.number(), SOL_SOCKET, SO_SNDBUF, &kBuffer, sizeof kBuffer);
  return end;
}

std::map<std::string, std::string> Channel::to_environment() const {
  std::string kernels;
  for (const std::string& pattern : settings.kernels) kernels += pattern + '\n';
  return {{kSocket, name},
          {kAll, settings.all_launches ? "1" : "0"},
          {kReruns, settings.reruns ? "1" : "0"},
          {kSeconds, std::to_string(settings.seconds)},
          {kKernels, kernels}};
}

std::optional<Channel> Channel::from_environment() {
  Channel channel = {support::variable(kSocket),
                     {.all_launches = support::variable(kAll) == "1",
                      .reruns = support::variable(kReruns) == "1"}};
  if (channel.name.empty()) return std::nullopt;
  std::istringstream(support::variable(kSeconds)) >> channel.settings.seconds;
  std::istringstream kernels(support::variable(kKernels));
  for (std::string pattern; std::getline(kernels, pattern);)
    channel.settings.kernels.push_back(pattern);
  return channel;
}

} // namespace cuport::capture
