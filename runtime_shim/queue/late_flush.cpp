#include "runtime_shim/queue/late_flush.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/base/process.h"
#include "support/never_destroyed.h"

#include <thread>
#include <utility>
#include <vector>

namespace cuport::runtime {
namespace {

// Thousands of times the pause that a flush causes.
constexpr std::chrono::milliseconds kDelay(100);

struct DueFlushes : std::vector<std::function<void()>> {};

void flush_after_delay() {
  std::this_thread::sleep_for(kDelay);
  const Lock lock;
  const DueFlushes due = std::exchange(support::never_destroyed<DueFlushes>(), {});
  if (!has_driver()) return;
  for (const auto& flush : due) flush();
}

} // namespace

bool flush_soon(std::function<void()> flush) {
  DueFlushes& due = support::never_destroyed<DueFlushes>();
  try {
    if (due.empty()) std::thread(flush_after_delay).detach();
    due.push_back(std::move(flush));
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

} // namespace cuport::runtime
