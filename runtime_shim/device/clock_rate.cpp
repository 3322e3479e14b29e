#include "runtime_shim/device/clock_rate.h"

#include <chrono>
#include <cmath>
#include <thread>

namespace cuport::runtime {
namespace {

#ifdef __x86_64__
using Clock = std::chrono::steady_clock;

struct Reading {
  Clock::time_point time;
  std::uint64_t cycles = 0;
};

// The tightest of a few tries, since the thread may be interrupted between the two clocks.
Reading read_both() {
  Reading best;
  std::uint64_t least = UINT64_MAX;
  for (int attempt = 0; attempt < 8; ++attempt) {
    const std::uint64_t before = __builtin_ia32_rdtsc();
    const Clock::time_point time = Clock::now();
    const std::uint64_t took = __builtin_ia32_rdtsc() - before;
    if (took >= least) continue;
    least = took;
    best = {time, before + took / 2};
  }
  return best;
}

unsigned measure_counter() {
  const Reading start = read_both();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  const Reading end = read_both();
  const std::chrono::duration<double, std::micro> time = end.time - start.time;
  return std::lround(static_cast<double>(end.cycles - start.cycles) / time.count());
}
#else
unsigned measure_counter() { return 0; }
#endif

} // namespace

unsigned clock_megahertz(const Capabilities& device) {
  if (!device.quirks.runs_on_threads) return device.clock_mhz;
  // Such a driver gives 0 or the cores' top speed, and the counter keeps a rate of its own.
  static const unsigned measured = measure_counter();
  return measured ? measured : device.clock_mhz;
}

} // namespace cuport::runtime
