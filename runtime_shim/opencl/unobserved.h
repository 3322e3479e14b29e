// Hides a thread's commands from the observer, for work that the program did not ask for.
#pragma once

#include <utility>

namespace cuport::runtime {

class Unobserved {
public:
  Unobserved() = default;
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
  ~Unobserved() { now_ = before_; }

  static bool now() { return now_; }

private:
  static inline thread_local bool now_ = false;
  bool before_ = std::exchange(now_, true);
};

} // namespace cuport::runtime
