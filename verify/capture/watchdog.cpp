#include "verify/capture/watchdog.h"

#include "verify/names/names.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace cuport::capture {
namespace {

// Host code may compute for long between two launches, but seldom sleeps for long.
constexpr double kBusyLimit = 600, kAsleepLimit = 60, kOutlivingLimit = 3;
constexpr double kLookInterval = 2, kShareWhenAsleep = 0.02;
constexpr const char* kRemedy = "; if it is only slow, give it more with --timeout";

std::string in_seconds(double seconds) {
  return std::to_string(static_cast<std::uint64_t>(seconds)) + " s";
}

} // namespace

void Watchdog::hear(const recording::format::Status& status) {
  silence_ = looked_at_ = awake_at_ = 0;
  promised_ = status.seconds;
  // A program that launches faster than its launches are judged is never waited for.
  const Clock::time_point now = Clock::now();
  const double share =
      std::chrono::duration<double>(now - std::exchange(heard_at_, now)).count() / 10;
  astray_ += std::min(share, 0.1);
  if (outlived_ > 0) outlived_ += std::min(share, 0.1);
  if (status.seconds_left != 0 && (allowed_astray_ == 0 || status.seconds_left < allowed_astray_)) {
    allowed_astray_ = status.seconds_left;
    astray_ = 0;
  }
}

std::optional<std::string> Watchdog::wait(double seconds, bool has_program_ended) {
  silence_ += seconds;
  if (allowed_astray_ != 0 && (astray_ += seconds) > allowed_astray_)
    return "the original had not ended " + in_seconds(allowed_astray_) +
           " after a kernel failed or was left out, and may have been waiting for its results";
  if (!has_program_ended) return judge_silence();
  if ((outlived_ += seconds) < std::max<double>(kOutlivingLimit, seconds_)) return std::nullopt;
  const std::vector<std::string> names = orphans_.names();
  if (names.empty()) return std::nullopt;
  return "the original left '" + names[0] +
         "' running, whose launches cannot be checked; have it wait for the processes that it "
         "starts";
}

std::optional<std::string> Watchdog::judge_silence() {
  if (silence_ - looked_at_ >= kLookInterval) {
    const double busy = orphans_.busy_seconds(program_);
    if (busy - busy_seconds_ > kShareWhenAsleep * kLookInterval || isatty(STDIN_FILENO) != 0)
      awake_at_ = silence_;
    busy_seconds_ = busy;
    looked_at_ = silence_;
  }
  if (silence_ <= promised_) return std::nullopt;
  const bool is_asleep = seconds_ == 0 && silence_ - awake_at_ > kAsleepLimit;
  if (!is_asleep && silence_ <= (seconds_ != 0 ? seconds_ : kBusyLimit)) return std::nullopt;
  return "the original had " + std::string(is_asleep ? "slept, and " : "") +
         "neither launched nor ended for " + in_seconds(silence_) + kRemedy;
}

std::optional<std::string> Watchdog::judge(const recording::format::Status& status,
                                           double silence) {
  if (status.running.empty() || silence <= status.seconds) return std::nullopt;
  return "the original's launch " + std::to_string(status.ordinal) + " of '" +
         names::display_name(status.running) + "', or one before it, had not ended after " +
         in_seconds(status.seconds) + kRemedy +
         "\nrecorded launches run one at a time, so a kernel cannot wait for the host or for "
         "another kernel";
}

} // namespace cuport::capture
