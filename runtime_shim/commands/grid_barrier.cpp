#include "runtime_shim/commands/grid_barrier.h"

#include "runtime_shim/commands/transfer.h"
#include "runtime_shim/kernels/properties.h"
#include "runtime_shim/kernels/variables.h"

#include <cuport/device_services.h>

namespace cuport::runtime {
namespace {

struct GridBarriers {
  std::weak_ptr<Queue> last_queue;
  std::map<const Allocation*, bool> is_too_large; // What each was last told.
};

} // namespace

bool is_resident(LoadedKernel& kernel, const LaunchShape& shape) {
  const std::size_t each =
      resident_blocks(kernel, static_cast<int>(count_of(shape.block)), shape.dynamic_shared);
  return count_of(shape.grid) <= each * kernel.device().capabilities().compute_units;
}

void prepare_grid_barrier(LoadedKernel& kernel, std::size_t variable, const LaunchShape& shape,
                          Queue& queue) {
  const bool is_too_large = !is_resident(kernel, shape);
  const AllocationPointer barrier =
      storage_of(queue.device(), definition_of(kernel.unit(), variable));
  GridBarriers& barriers = queue.device().state<GridBarriers>();
  const QueuePointer last = std::exchange(barriers.last_queue, queue.weak_from_this()).lock();
  if (last && last.get() != &queue && last->may_be_busy()) queue.wait_for(last->tail());
  if (!std::exchange(barriers.is_too_large[barrier.get()], is_too_large) && !is_too_large) return;
  std::byte* const flag = barrier->start + offsetof(CuportGridBarrier, is_too_large);
  Fill({flag, 0, unsigned{is_too_large}, sizeof(unsigned), 1, 1}, Call::Asynchronous).run(queue);
}

} // namespace cuport::runtime
