// Prints what kernels wrote to the log (cuport/log_format.h).
#pragma once

#include "runtime_shim/include/cuport/tools/log_message.h"

#include <cuport/log_format.h>
#include <driver_types.h>

#include <cstddef>
#include <span>

namespace cuport::log {

// If set, it takes printf's messages in place of standard output, as `cuport verify` needs.
extern std::vector<Message>* collected;

// Writes printf's text to standard output and assert's to standard error. `messages` is the first
// min(used, capacity) bytes after the header. Returns the error that a failed assertion or a trap
// leaves behind, or cudaSuccess.
cudaError_t print(const CuportLogHeader& header, std::span<const std::byte> messages);

} // namespace cuport::log
