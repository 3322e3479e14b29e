// Gets out of a kernel that has used a bad address or has run for too long, and leaves the process
// alive.
//
//   Escape escape(seconds);
//   if (sigsetjmp(escape.landing, 0) != 0) return what_happened(escape.signal, escape.address);
//   escape.is_armed = true;  ...the kernel...  escape.is_armed = false;
//
// A signal that comes at any other time goes to the handler that the program had.
#pragma once

#include <setjmp.h>
#include <signal.h>

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <memory>
#include <optional>

namespace cuport::reference {

constexpr int kTimeIsUp = SIGVTALRM;

// For the thread that makes it.
class Escape {
public:
  // The limit is on this thread's processor time. Zero for none.
  explicit Escape(double most_seconds);
  Escape(const Escape&) = delete;
  Escape& operator=(const Escape&) = delete;
  ~Escape();

  sigjmp_buf landing;
  volatile bool is_armed = false;
  volatile int signal = 0;
  volatile std::uintptr_t address = 0;

private:
  std::unique_ptr<std::byte[]> stack_; // For the handler, since a fiber may have used up its own.
  stack_t earlier_stack_{};
  std::optional<timer_t> timer_;
};

double thread_seconds();

} // namespace cuport::reference
