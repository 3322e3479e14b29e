// Answers the requests on standard input until it ends. Drivers print too, so answers have
// descriptor 3 to themselves.
#include "bench/worker/server.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>

int main() {
  using namespace cuport::bench;
  std::FILE* const answers = fdopen(3, "w");
  if (!answers) {
    std::fputs("This program is started by 'cuport bench'.\n", stderr);
    return 2;
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL); // A kernel may run for minutes.
  Server server;
  for (std::string line; std::getline(std::cin, line);) {
    for (const Message& message : server.answer(from_line(line)))
      std::fputs(to_line(message).c_str(), answers);
    std::fflush(answers);
  }
  _exit(0);
}
