// Where a flush drains the device, streams go without one, and a thread flushes them a little
// later. Only then does the driver let go of ended commands, and write the device's caches back to
// host memory, which a program may be watching without ever waiting for the stream.
#pragma once

#include <functional>

namespace cuport::runtime {

// It is called under the lock. False if no thread could be started for it.
bool flush_soon(std::function<void()> flush);

} // namespace cuport::runtime
