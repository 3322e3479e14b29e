#include "runtime_shim/commands/prefetch.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/device/paged_memory.h"
#include "runtime_shim/memory/allocation.h"
#include "runtime_shim/memory/submission.h"

namespace cuport::runtime {

void prefetch(const void* start, std::size_t bytes, const Device* to, Stream& stream) {
  if (bytes == 0 || !find_place(start).allocation->is_paged()) return;
  const auto move = [=](bool /*went_well*/) {
    if (to)
      move_pages_to_device(to->capabilities(), start, bytes);
    else
      move_pages_to_host(start, bytes);
  };
  stream.follow_default_rules();
  if (!stream.may_be_busy()) {
    const Unlocked unlocked;
    return move(true);
  }
  const Submission submission(stream);
  stream.wait_for(stream.host_tasks.add(stream.device().context(), stream.mark(), move));
}

} // namespace cuport::runtime
