#include "support/progress.h"

#include "support/environment.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace cuport::support {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kLogInterval = 10s;

bool can_rewrite_a_line() {
  return isatty(STDERR_FILENO) && optional_variable("TERM").value_or("dumb") != "dumb";
}

std::size_t columns() {
  winsize size = {};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

Progress::Progress(bool enabled)
    : enabled_(enabled), on_terminal_(can_rewrite_a_line()),
      due_(Clock::now() + (on_terminal_ ? 1s : kLogInterval)) {}

void Progress::show(std::string_view text) {
  if (!enabled_ || Clock::now() < due_) return;
  due_ = Clock::now() + (on_terminal_ ? 100ms : kLogInterval);
  // A line that wraps cannot be taken back.
  std::string line(on_terminal_ ? text.substr(0, columns() - 1) : text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  std::fprintf(stderr, on_terminal_ ? "\r%s\033[K" : "%s\n", line.c_str());
  visible_ = on_terminal_;
}

void Progress::clear() {
  if (visible_) std::fputs("\r\033[K", stderr);
  visible_ = false;
}

} // namespace cuport::support
