#include "runtime_shim/base/access_watch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <thread>
#include <utility>

namespace cuport::runtime {
namespace {

constinit std::atomic<std::uintptr_t> first = 0, end = 0;
constinit std::atomic<const std::byte*> touched = nullptr;
constinit struct sigaction programs_action{};

void protect(int protection) {
  mprotect(reinterpret_cast<void*>(first.load()), end - first, protection);
}

// Returning repeats the access. The handler stays after a watch, since a fault may be on its way.
void on_fault(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  static constinit thread_local const void* forgiven = nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(fault->si_addr);
  if (address >= first && address < end) {
    touched = static_cast<const std::byte*>(fault->si_addr);
    protect(PROT_READ | PROT_WRITE);
  } else if (std::exchange(forgiven, fault->si_addr) == fault->si_addr) {
    sigaction(SIGSEGV, &programs_action, nullptr);
  }
}

void handle_faults() {
  struct sigaction ours{}, before{};
  ours.sa_sigaction = on_fault;
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &ours, &before);
  if (before.sa_sigaction != on_fault) programs_action = before;
}

} // namespace

const std::byte* first_access(std::span<std::byte> memory, std::chrono::milliseconds patience) {
  const std::uintptr_t page = getpagesize(),
                       start = reinterpret_cast<std::uintptr_t>(memory.data());
  first = start / page * page;
  end = (start + memory.size() + page - 1) / page * page;
  touched = nullptr;
  handle_faults();
  protect(PROT_NONE);
  std::this_thread::sleep_for(patience);
  protect(PROT_READ | PROT_WRITE);
  end = 0;
  return touched;
}

} // namespace cuport::runtime
