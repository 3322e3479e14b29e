#include "support/on_signal.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace cuport::support {
namespace {

constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXFSZ, SIGXCPU};

// A handler can take no lock, so this is a fixed table. Subjects beyond it go unguarded.
std::array<std::atomic<const OnSignal*>, 256> subjects;
std::atomic<bool> ending = false;

// With system calls only, as a handler must. Links are removed, not followed.
void remove_tree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) return;
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (folder < 0) return;
  alignas(dirent64) char entries[1024];
  for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries + at);
      const std::string_view child = entry->d_name;
      if (child != "." && child != "..") remove_tree(folder, entry->d_name);
      at += entry->d_reclen;
    }
  }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

} // namespace

OnSignal::OnSignal(std::string path) : path_(std::move(path)) { enlist(); }
OnSignal::OnSignal(pid_t child) : child_(child) { enlist(); }

OnSignal::~OnSignal() {
  for (auto& slot : subjects)
    if (slot == this) slot = nullptr;
  // The handler may be reading this object on another thread, and is about to end the process.
  while (ending) pause();
}

void OnSignal::enlist() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action = {};
    action.sa_handler = handle;
    sigfillset(&action.sa_mask);
    // An ignored signal stays so. Another handler is replaced: the LLVM in an OpenCL driver
    // installs some, which only clean up its own files.
    for (const int signal : kEndingSignals)
      if (struct sigaction old; sigaction(signal, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(signal, &action, nullptr);
  });
  owner_ = getpid();
  for (auto& slot : subjects)
    if (const OnSignal* empty = nullptr; slot.compare_exchange_strong(empty, this)) return;
}

void OnSignal::clear_all_away() {
  ending = true;
  for (const OnSignal* subject : subjects)
    if (subject && subject->owner_ == getpid() && subject->child_) kill(subject->child_, SIGTERM);
  for (const OnSignal* subject : subjects)
    if (subject && subject->owner_ == getpid() && !subject->child_)
      remove_tree(AT_FDCWD, subject->path_.c_str());
}

void OnSignal::handle(int signal) {
  clear_all_away();
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  raise(signal);
  _exit(128 + signal); // The first process of a container is deaf to its own signals.
}

} // namespace cuport::support
