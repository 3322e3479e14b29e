#include "reference/run/escape.h"

#include <unistd.h>

#include <array>
#include <mutex>

namespace cuport::reference {
namespace {

constexpr std::size_t kHandlerStack = 64 << 10;

// A handler may not allocate, as the first use of other thread-local variables does.
[[gnu::tls_model("initial-exec")]] thread_local Escape* current = nullptr;
std::array<struct sigaction, NSIG> earlier;

void pass_on(int signal, siginfo_t* info, void* context) {
  const struct sigaction& action = earlier[signal];
  if (action.sa_flags & SA_SIGINFO) return action.sa_sigaction(signal, info, context);
  if (action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
    return action.sa_handler(signal);
  sigaction(signal, &action, nullptr);
  raise(signal);
}

void on_signal(int signal, siginfo_t* info, void* context) {
  Escape* escape = current;
  if (!escape || !escape->is_armed) {
    const bool is_our_timer = info->si_code == SI_TIMER && info->si_value.sival_ptr == &earlier;
    if (!is_our_timer) pass_on(signal, info, context);
    return;
  }
  escape->is_armed = false;
  escape->signal = signal;
  escape->address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  siglongjmp(escape->landing, 1);
}

void install_handlers() {
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, kTimeIsUp})
    sigaction(signal, &action, &earlier[signal]);
}

// It fires again and again, since the first signal may find the escape unarmed.
std::optional<timer_t> start_timer(double seconds) {
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = kTimeIsUp;
  event.sigev_value.sival_ptr = &earlier;
  event._sigev_un._tid = gettid();
  timer_t timer;
  if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0) return std::nullopt;
  const itimerspec times = {.it_interval = {.tv_nsec = 10'000'000},
                            .it_value = {.tv_sec = static_cast<time_t>(seconds) + 1}};
  timer_settime(timer, 0, &times, nullptr);
  return timer;
}

} // namespace

Escape::Escape(double most_seconds) {
  static std::once_flag installed;
  std::call_once(installed, install_handlers);
  stack_ = std::make_unique_for_overwrite<std::byte[]>(kHandlerStack);
  const stack_t own = {.ss_sp = stack_.get(), .ss_size = kHandlerStack};
  sigaltstack(&own, &earlier_stack_);
  if (most_seconds > 0) timer_ = start_timer(most_seconds);
  current = this;
}

Escape::~Escape() {
  if (timer_) timer_delete(*timer_);
  current = nullptr;
  sigaltstack(&earlier_stack_, nullptr);
}

double thread_seconds() {
  timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

} // namespace cuport::reference
