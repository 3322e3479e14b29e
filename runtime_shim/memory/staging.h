// Device memory that data passes through, for the commands that a stream is given while it lives.
//
// Asking the driver takes longer than most of those commands, so the stream keeps a few for reuse.
// Its order makes that safe at once.
#pragma once

#include "runtime_shim/queue/queue.h"

namespace cuport::runtime {

class Relay {
public:
  Relay(Stream& stream, std::size_t bytes); // Throws cudaErrorMemoryAllocation.
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  const Storage& storage() const { return held_.mapped(); }

private:
  Stream& stream_;
  Stream::SpareStorage::node_type held_;
};

} // namespace cuport::runtime
