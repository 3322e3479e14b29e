#include "runtime_shim/base/access_watch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <string>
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

// A processor marks a page as used only when it looks the page up anew. Unmapping this many pages
// makes Linux empty the whole process's caches of such look-ups.
void flush_translations() {
  const std::size_t bytes = std::size_t{1024} * getpagesize();
  void* const pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (pages != MAP_FAILED) munmap(pages, bytes);
}

// Whether no page of the mapping that holds this one is marked as used.
bool is_unreferenced(std::uintptr_t page) {
  std::ifstream mappings("/proc/self/smaps");
  bool is_inside = false;
  for (std::string line; std::getline(mappings, line);) {
    char* rest = nullptr;
    const std::uintptr_t start = std::strtoull(line.c_str(), &rest, 16);
    if (*rest == '-') is_inside = start <= page && page < std::strtoull(rest + 1, nullptr, 16);
    if (is_inside && line.starts_with("Referenced:")) return line.ends_with(" 0 kB");
  }
  return false;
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

bool may_use_page(const std::byte* address, std::chrono::milliseconds patience) {
  const std::uintptr_t size = getpagesize(),
                       page = reinterpret_cast<std::uintptr_t>(address) / size * size;
  // Linux counts by mappings, and harmless advice makes the page one of its own.
  madvise(reinterpret_cast<void*>(page), size, MADV_RANDOM);
  const bool is_cleared = (std::ofstream("/proc/self/clear_refs") << '1' << std::flush).good();
  flush_translations();
  std::this_thread::sleep_for(patience);
  const bool is_unused = is_cleared && is_unreferenced(page);
  madvise(reinterpret_cast<void*>(page), size, MADV_NORMAL);
  return !is_unused;
}

} // namespace cuport::runtime
