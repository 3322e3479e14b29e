#include "runtime_shim/memory/staging.h"

#include <algorithm>

namespace cuport::runtime {

Relay::Relay(Stream& stream, std::size_t bytes) : stream_(stream) {
  bytes = std::max<std::size_t>(bytes, 1);
  Stream::SpareStorage& spare = stream.spare_storage;
  auto found = spare.lower_bound(bytes);
  if (found == spare.end() || found->first / 2 > bytes)
    found = spare.emplace(bytes, allocate_storage(stream.device(), StorageKind::Device, bytes));
  held_ = spare.extract(found);
}

Relay::~Relay() {
  constexpr std::size_t kMostSpares = 8, kShareOfDevice = 16;
  Stream::SpareStorage& spare = stream_.spare_storage;
  const auto newest = spare.insert(std::move(held_));
  std::size_t bytes = 0;
  for (const auto& [size, storage] : spare) bytes += size;
  const std::size_t most_bytes = stream_.device().capabilities().global_bytes / kShareOfDevice;
  try {
    // The others go first, since the next call is likely to be like this one.
    while (spare.size() > kMostSpares || bytes > most_bytes) {
      const auto other =
          spare.begin() == newest && spare.size() > 1 ? std::next(newest) : spare.begin();
      stream_.keep_until(stream_.mark(), other->second.owner);
      bytes -= other->first;
      spare.erase(other);
    }
  } catch (const std::exception&) {
    return; // The device has failed, and the next call on it says so.
  }
}

} // namespace cuport::runtime
