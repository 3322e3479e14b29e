// Turns what kernels wrote to the log (cuport/log_format.h) into text.
#pragma once

#include <cuport/log_format.h>
#include <driver_types.h>

#include <cstddef>
#include <span>

namespace cuport::log {

// Writes printf's text to standard output and assert's to standard error. `messages` is the first
// min(used, capacity) bytes after the header. Returns the error that a failed assertion or a trap
// leaves behind, or cudaSuccess.
cudaError_t print(const CuportLogHeader& header, std::span<const std::byte> messages);

} // namespace cuport::log
