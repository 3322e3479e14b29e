// Answers the requests on its socket until that is closed.
#include "bench/worker/server.h"
#include "support/channel.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

int main() {
  using namespace cuport;
  if (fcntl(support::kWorkerSocket, F_GETFD) < 0) {
    std::fputs("This program is started by 'cuport bench'.\n", stderr);
    return 2;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);         // A kernel may run for minutes.
  setenv("CUDA_MODULE_LOADING", "LAZY", 1); // It holds all workloads, and times each build.
  support::Channel channel{support::Descriptor(support::kWorkerSocket)};
  bench::Server server;
  try {
    for (;;) channel.send(server.answer(channel.receive<bench::Message>()));
  } catch (const support::ChannelError&) {
    _exit(0);
  }
}
