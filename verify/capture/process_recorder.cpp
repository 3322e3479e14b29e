// The recorder that `cuport verify` asks for through the environment, and its end of the socket.
#include "support/descriptor.h"
#include "verify/capture/recorder.h"
#include "verify/capture/settings.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

namespace cuport::capture {
namespace {

std::atomic<Recorder*> current = nullptr;
std::atomic<bool> has_looked = false;

// Never destroyed, since a program may launch as it exits.
support::Descriptor& connection() {
  static auto& socket = *new support::Descriptor;
  return socket;
}

void send_to(const Channel& channel, std::span<const std::byte> bytes) {
  try {
    if (!connection()) connection() = channel.connect();
    connection().write(bytes, "the recorder's socket");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuport: the recorder has lost 'cuport verify': %s\n", error.what());
    _exit(2);
  }
}

// A forked child must not write into its parent's stream, so it starts afresh.
void forget_recorder() {
  current = nullptr;
  has_looked = false;
  connection() = {};
}

void finish_recorder(int /*status*/, void* /*argument*/) {
  if (Recorder* recorder = current) recorder->finish();
}

// The destructors of any library may still launch. A handler that is added now runs after them all.
[[gnu::destructor]] void finish_recorder_last() { on_exit(finish_recorder, nullptr); }

} // namespace

Recorder* Recorder::of_process() {
  if (has_looked) return current;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  static const auto& channel = *new std::optional(Channel::from_environment());
  if (!has_looked && channel) {
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, forget_recorder);
    current = new Recorder(channel->settings, [](auto bytes) { send_to(*channel, bytes); });
  }
  has_looked = true;
  return current;
}

} // namespace cuport::capture
