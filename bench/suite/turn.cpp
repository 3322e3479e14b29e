#include "bench/suite/turn.h"

#include "support/environment.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

namespace cuport::suite {

Turn::Turn(bool is_alone, const std::function<void()>& wait) {
  const std::string chosen = support::variable("TMPDIR");
  char host[256] = ""; // Hosts may share the folder.
  gethostname(host, sizeof host - 1);
  const std::string path = (chosen.empty() ? "/tmp" : chosen) + "/cuport-suite-" + host + "-" +
                           std::to_string(getuid()) + ".lock";
  lock_ = support::Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
  if (!lock_) support::throw_errno("cannot write '" + path + "' (check TMPDIR)");
  // Some clusters' file systems have no locks, and then nobody waits.
  while (flock(lock_.number(), (is_alone ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0 &&
         errno == EWOULDBLOCK)
    wait();
}

// Jobs hold copies of the descriptor, so closing it would not do.
Turn::~Turn() { flock(lock_.number(), LOCK_UN); }

} // namespace cuport::suite
