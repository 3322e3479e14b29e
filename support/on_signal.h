// Destructors do not run when a signal ends the process, so an interrupt would leave files and
// child processes behind. While one of these lives, such a signal clears its subject away first.
#pragma once

#include <sys/types.h>

#include <string>

namespace cuport::support {

class OnSignal {
public:
  explicit OnSignal(std::string path); // A file, or a folder with all that is in it, is removed.
  explicit OnSignal(pid_t child);      // It is asked to end.
  ~OnSignal();
  OnSignal(const OnSignal&) = delete;
  OnSignal& operator=(const OnSignal&) = delete;

  // Does what a signal would, for a handler of crashes that is about to end the process.
  static void clear_all_away();

private:
  static void handle(int signal);
  void enlist();

  std::string path_;
  pid_t child_ = 0;
  pid_t owner_ = 0; // A forked copy of the process must leave the subject alone.
};

} // namespace cuport::support
