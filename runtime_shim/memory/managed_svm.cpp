#include "runtime_shim/memory/managed_svm.h"

#include "runtime_shim/base/settings.h"
#include "runtime_shim/queue/enqueue.h"
#include "runtime_shim/queue/svm.h"

namespace cuport::runtime {
namespace {

UnderHostPages try_host_pages(Device& device) {
  constexpr int kHosts = 1, kDevices = 2;
  const Svm svm = allocate_svm(device, SvmKind::UnderHostPages, sizeof(int));
  volatile int& on_host = *static_cast<int*>(svm.memory.get());
  int on_device = 0;
  on_host = kHosts;
  write_now(device, svm.buffer, 0, sizeof kDevices, &kDevices);
  read_now(device, svm.buffer, 0, sizeof on_device, &on_device);
  if (on_device != kDevices) return UnderHostPages::Unusable;
  return on_host == kHosts ? UnderHostPages::StaysApart : UnderHostPages::FollowsHost;
}

} // namespace

UnderHostPages test_host_pages(Device& device) {
  struct Known {
    UnderHostPages result = UnderHostPages::Unusable;
  };
  if (!device.capabilities().quirks.fine_svm_stays_on_host) return UnderHostPages::Unusable;
  UnderHostPages& result = device.state<Known>().result;
  try {
    if (result == UnderHostPages::Unusable) result = try_host_pages(device);
  } catch (const Error&) {
    result = UnderHostPages::Unusable;
  }
  if (result == UnderHostPages::Unusable)
    trace("video memory failed its self-check, so managed memory stays on the host");
  return result;
}

} // namespace cuport::runtime
