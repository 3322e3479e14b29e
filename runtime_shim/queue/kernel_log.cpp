#include "runtime_shim/queue/kernel_log.h"

#include "runtime_shim/base/print_log.h"
#include "runtime_shim/device/device_limits.h"
#include "runtime_shim/queue/enqueue.h"

#include <algorithm>

namespace cuport::runtime {

cl_mem KernelLog::buffer(Device& device) {
  const std::size_t limit = device.state<Limits>().values[cudaLimitPrintfFifoSize];
  const auto wanted = static_cast<unsigned>(std::clamp<std::size_t>(limit, 4096, 1 << 30) / 8 * 8);
  if (wanted != capacity_ && !is_pending()) {
    buffer_ = make_buffer(device, sizeof(CuportLogHeader) + wanted);
    capacity_ = wanted;
    clear(device);
  }
  return buffer_.get();
}

void KernelLog::written_by(ClEvent launch) {
  static std::uint64_t launches = 0;
  if (!is_pending()) age_ = ++launches;
  last_launch_ = std::move(launch);
}

cudaError_t KernelLog::drain(const Device& device) {
  if (!is_pending() || !has_ended(last_launch_)) return cudaSuccess;
  last_launch_ = {};
  CuportLogHeader header{};
  read_now(device, buffer_.get(), 0, sizeof header, &header);
  if (!header.used && !header.failure && !header.dropped) return cudaSuccess;

  std::vector<std::byte> messages(std::min(header.used, capacity_));
  if (!messages.empty())
    read_now(device, buffer_.get(), sizeof header, messages.size(), messages.data());
  clear(device);
  return log::print(header, messages);
}

void KernelLog::clear(const Device& device) {
  const CuportLogHeader header{.capacity = capacity_};
  write_now(device, buffer_.get(), 0, sizeof header, &header);
}

} // namespace cuport::runtime
