// The recorder that `cuport verify` asks for through the environment, and its end of the pipe.
#include "support/descriptor.h"
#include "verify/capture/recorder.h"
#include "verify/capture/settings.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

namespace cuport::capture {
namespace {

// A script may start several programs, and a pipe can carry only one. The first to speak gets it.
class Connection {
public:
  explicit Connection(Channel channel) : channel_(std::move(channel)) {}

  void send(std::span<const std::byte> bytes) {
    try {
      if (!has_tried_) connect();
      if (pipe_) pipe_.write(bytes, channel_.pipe());
    } catch (const std::exception& error) {
      std::fprintf(stderr, "cuport: the recorder has lost 'cuport verify': %s\n", error.what());
      _exit(2);
    }
  }

private:
  static support::Descriptor create(const std::string& path) {
    return support::Descriptor(open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600));
  }

  void connect() {
    has_tried_ = true;
    if (!create(channel_.claim())) {
      if (errno != EEXIST) support::throw_errno("cannot write '" + channel_.claim() + "'");
      create(channel_.others());
      return;
    }
    // Without O_NONBLOCK, this would wait for ever for a reader that has gone.
    pipe_ = support::Descriptor(open(channel_.pipe().c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
    if (!pipe_ || fcntl(pipe_.number(), F_SETFL, 0) != 0)
      support::throw_errno("cannot write '" + channel_.pipe() + "'");
  }

  Channel channel_;
  bool has_tried_ = false;
  support::Descriptor pipe_;
};

std::atomic<Recorder*> current = nullptr;
std::atomic<bool> has_looked = false;

// A forked child must not write into its parent's stream, so it starts afresh.
void forget_recorder() {
  current = nullptr;
  has_looked = false;
}

// This runs after the program's own destructors and exit handlers, which may still launch.
[[gnu::destructor(101)]] void finish_recorder() {
  if (Recorder* recorder = current) recorder->finish();
}

} // namespace

Recorder* Recorder::of_process() {
  if (has_looked) return current;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  static const auto& channel = *new std::optional(Channel::from_environment());
  if (!has_looked && channel) {
    [[maybe_unused]] static const int registered =
        pthread_atfork(nullptr, nullptr, forget_recorder);
    const auto connection = std::make_shared<Connection>(*channel);
    current = new Recorder(channel->settings, [=](auto bytes) { connection->send(bytes); });
  }
  has_looked = true;
  return current;
}

} // namespace cuport::capture
