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

bool is_launching_last = false;

[[gnu::destructor(101)]] void launch_last() {
  if (is_launching_last) launch();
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
  if (ending == "host writes") {
    std::uint64_t* const managed = device.allocate(1, cuport::recording::MemoryKind::Managed);
    const auto write = [&] { return ++*managed, std::nullopt; };
    Recorder::of_process()
        ->begin(device, call_of(kernel_named("k"), managed))
        .finish({.printed = write});
    _exit(0);
  }
  if (ending == "fork" || ending == "fork and _exit") {
    if (fork() == 0) launch(), ending == "fork" ? std::exit(0) : _exit(0);
    wait(nullptr);
  }
  if (ending == "library") is_launching_last = true;
  if (ending == "daemon" && fork() == 0) setsid(), pause();
  if (ending == "child" && fork() == 0) pause();
  if (ending == "child") wait(nullptr);
  if (ending == "astray") Recorder::of_process()->limit_rest_of_run();
  while (ending == "astray") launch();
  return 7;
}
