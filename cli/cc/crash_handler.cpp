#include "cli/cc/crash_handler.h"

#include "cli/status.h"
#include "support/on_signal.h"

// LLVM's thread.h needs it first.
#include <utility>

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/thread.h>

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <new>
#include <tuple>

namespace cuport::driver {
namespace {

constexpr unsigned kStackBytes = 1U << 29;

std::string subject = "cuport-cc";
std::uintptr_t stack_top = 0;

// It allocates nothing.
[[noreturn]] void give_up(std::string_view reason, int status) {
  for (const std::string_view part :
       std::array<std::string_view, 4>{subject, ": error: ", reason, "\n"})
    std::ignore = write(STDERR_FILENO, part.data(), part.size());
  llvm::sys::RunInterruptHandlers();
  support::OnSignal::clear_all_away();
  _exit(status);
}

void on_crash(int signal, siginfo_t* details, void* /*context*/) {
  constexpr std::uintptr_t kLargestFrame = 1 << 20;
  const std::uintptr_t depth = stack_top - reinterpret_cast<std::uintptr_t>(details->si_addr);
  if (signal == SIGSEGV && depth > kStackBytes - kLargestFrame &&
      depth < kStackBytes + kLargestFrame)
    give_up("the source nests too deeply; split it into smaller parts [cuport-limit]", kRefused);
  give_up("the compiler crashed; please report this source [cuport-internal]", kCannotRun);
}

[[noreturn]] void on_no_memory() {
  give_up("out of memory; split the source into smaller parts [cuport-limit]", kCannotRun);
}

void install_handlers() {
  std::set_new_handler(on_no_memory);
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { on_no_memory(); });
  llvm::install_fatal_error_handler(
      [](void*, const char* reason, bool) { give_up(reason, kCannotRun); });
  // LLVM sets its handlers once, and must not do so over ours.
  llvm::sys::SetInterruptFunction(nullptr);

  static std::array<char, 1 << 17> spare;
  const stack_t stack{.ss_sp = spare.data(), .ss_size = spare.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
    sigaction(signal, &action, nullptr);
}

} // namespace

int run_with_crash_handler(const std::function<int()>& job) {
  int status = 0;
  llvm::thread(std::optional(kStackBytes), [&] {
    stack_top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    install_handlers();
    status = job();
  }).join();
  return status;
}

void set_current_source(const std::string& path) { subject = path; }

} // namespace cuport::driver
