// A program with the recorder in it, which launches three times and ends as its argument says.
#include "tests/capture/host_device.h"

#include <sys/wait.h>
#include <unistd.h>

using namespace cuport::capture;

namespace {

HostDevice& device = *new HostDevice;
std::uint64_t* const data = device.allocate(1 << 18); // More than a pipe holds.

void launch(void (*during)() = [] {}) {
  static const auto& kernel = *new auto(kernel_named("_Z4stepPm"));
  Capture capture = Recorder::of_process()->begin(device, call_of(kernel, data));
  for (int i = 0; i < 1 << 18; i += 1000) data[i] += i + 1;
  during();
  capture.finish();
}

} // namespace

int main(int, char** words) {
  const std::string_view ending = words[1];
  if (ending == "idle") return 0;
  if (ending == "late") std::atexit([] { launch(); });
  for (int i = 0; i < 3; ++i) launch();
  while (ending == "never") launch();
  if (ending == "kill") launch([] { raise(SIGKILL); });
  if (ending == "exit") launch([] { std::exit(0); });
  if (ending == "trap") launch([] { Recorder::of_process()->fail("it trapped"), _exit(1); });
  if (ending == "_exit") _exit(0);
  if (ending == "fork") {
    if (fork() == 0) launch();
    wait(nullptr);
  }
  return 7;
}
