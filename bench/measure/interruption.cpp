#include "bench/measure/interruption.h"

#include <poll.h>
#include <sys/signalfd.h>

namespace cuport::bench {

Interruption::Interruption() {
  sigset_t ending;
  sigemptyset(&ending);
  // A blocked signal would be kept even if it is ignored, as SIGHUP is under nohup.
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGPIPE, SIGXCPU})
    if (struct sigaction old; sigaction(signal, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
      sigaddset(&ending, signal);
  waiting_ = support::Descriptor(signalfd(-1, &ending, SFD_CLOEXEC));
  if (!waiting_) support::throw_errno("cannot watch for signals");
  pthread_sigmask(SIG_BLOCK, &ending, &before_);
}

Interruption::~Interruption() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

bool Interruption::has_come() const {
  pollfd watched = {descriptor(), POLLIN, 0};
  return poll(&watched, 1, 0) > 0;
}

} // namespace cuport::bench
