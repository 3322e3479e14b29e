#include "bench/measure/load.h"

#include "bench/machine/host.h"

#include <algorithm>

namespace cuport::bench {
namespace {

void keep_power(Contender& contender, const std::vector<Window>& windows) {
  std::vector<double> watts, joules;
  for (const Window& window : windows) {
    if (window.watts <= 0) continue;
    watts.push_back(window.watts);
    joules.push_back(window.watts * window.seconds);
  }
  contender.measurement.watts = summarize(watts).median;
  contender.measurement.joules = summarize(joules).median;

  Backend& backend = contender.backend();
  if (!watts.empty()) backend.side.power_missing.clear();
  if (watts.empty() && backend.sensors)
    backend.side.power_missing = backend.sensors->why_no_power();
}

} // namespace

void measure_power(Contender& contender, double seconds) {
  // The first stretch lets the draw rise, and is not counted.
  if (!contender.hold(seconds / 3)) return;
  if (const std::optional<Window> window = contender.hold(seconds))
    keep_power(contender, {*window});
}

void sustain(Contender& contender, double seconds) {
  // Short enough to show a slope in a brief load, and few enough for a file after a day.
  const double stretch = std::max({std::min(seconds / 10, 1.0), seconds / 600, 0.1});
  if (contender.backend().sensors) contender.backend().sensors->read();
  std::vector<Window>& windows = contender.measurement.sustained;
  const double start = seconds_now();
  for (double at = 0; windows.empty() || at + stretch / 2 < seconds;) {
    std::optional<Window> window = contender.hold(stretch);
    if (!window) return;
    window->at = at = seconds_now() - start;
    windows.push_back(*window);
    keep_power(contender, windows);
  }
}

} // namespace cuport::bench
