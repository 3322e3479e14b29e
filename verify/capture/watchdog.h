// Decides when the original is no longer worth waiting for.
//
// Only time in which `cuport verify` has nothing to read counts, so neither slow judging nor a stop
// with Ctrl-Z uses up a limit.
#pragma once

#include "support/orphans.h"
#include "verify/recording/format.h"

#include <chrono>

namespace cuport::capture {

class Watchdog {
public:
  // `seconds` is as in Settings.
  Watchdog(const support::Orphans& orphans, pid_t program, std::uint32_t seconds)
      : orphans_(orphans), program_(program), seconds_(seconds) {}

  // A recorder has sent something, and that is now its status.
  void hear(const recording::format::Status& status);
  // Gives the reason to give up, once there is one.
  std::optional<std::string> wait(double seconds, bool has_program_ended);
  // The same, for a recorder that has been silent for so long.
  static std::optional<std::string> judge(const recording::format::Status& status, double silence);

private:
  using Clock = std::chrono::steady_clock;

  std::optional<std::string> judge_silence();

  const support::Orphans& orphans_;
  pid_t program_;
  std::uint32_t seconds_;
  Clock::time_point heard_at_ = Clock::now();
  double silence_ = 0, promised_ = 0; // Since anything was heard; what a launch may still take.
  double looked_at_ = 0, awake_at_ = 0, busy_seconds_ = 0; // The first two are values of silence_.
  double astray_ = 0, allowed_astray_ = 0, outlived_ = 0;
};

} // namespace cuport::capture
