#include "runtime_shim/base/print_log.h"

#include "runtime_shim/base/error.h"

#include <cstdio>

namespace cuport::log {

constinit std::vector<Message>* collected = nullptr;

cudaError_t print(const CuportLogHeader& header, std::span<const std::byte> messages) {
  while (std::optional<Message> message = take_message(messages)) {
    const std::string& text = message->text;
    if (collected && !message->is_error)
      collected->push_back(std::move(*message));
    else
      std::fwrite(text.data(), 1, text.size(), message->is_error ? stderr : stdout);
  }
  std::fflush(stdout);
  if (header.dropped && header.failure == kCuportNoFailure) {
    runtime::report("some output of device printf was dropped; synchronise more often, or raise "
                    "cudaLimitPrintfFifoSize");
  }
  if (header.failure == kCuportNoFailure) return cudaSuccess;
  if (header.failure == kCuportIllegalAddress) return cudaErrorIllegalAddress;
  return header.failure == kCuportAssertFailed ? cudaErrorAssert : cudaErrorLaunchFailure;
}

} // namespace cuport::log
