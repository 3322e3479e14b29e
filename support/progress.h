// Tells on standard error how a long job is going, and says nothing during a short one.
//
// On a terminal it is one line that is rewritten. In a log it is a line every ten seconds.
#pragma once

#include <chrono>
#include <string_view>

namespace cuport::support {

class Progress {
public:
  explicit Progress(bool enabled = true);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // Cheap: it prints only now and then.
  void show(std::string_view text);
  // Call before printing anything else.
  void clear();

private:
  bool enabled_;
  bool on_terminal_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point due_;
};

} // namespace cuport::support
