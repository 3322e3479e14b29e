#include "runtime_shim/queue/stamp.h"

#include "runtime_shim/base/lock.h"
#include "runtime_shim/device/program.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/svm_list.h"

namespace cuport::runtime {
namespace {

struct Stamp {
  ClKernel kernel;
  SvmDeclaration declared;
};

} // namespace

void prepare_stamps(Device& device) {
  if (!device.capabilities().quirks.markers_borrow_times) return;
  Stamp& stamp = device.state<Stamp>();
  const ResourceLock lock(&stamp);
  if (stamp.kernel) return;
  stamp.kernel =
      make_kernel(build_program(device, "__kernel void stamp(void) {}", "").program, "stamp");
}

cl_int enqueue_stamp(Device& device, cl_command_queue queue, cl_event* event) {
  if (!device.capabilities().quirks.markers_borrow_times) return enqueue_marker(queue, event);
  Stamp& stamp = device.state<Stamp>();
  declare_all_svm(device, stamp.kernel.get(), stamp.declared);
  const std::size_t one = 1;
  return enqueue_kernel(queue, stamp.kernel.get(), {&one, 1}, &one, nullptr, event);
}

} // namespace cuport::runtime
