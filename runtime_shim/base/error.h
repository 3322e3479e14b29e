// How a failure travels from deep in the shim to the C entry point that returns its code.
#pragma once

#include <driver_types.h>

#include <stdexcept>
#include <string>

namespace cuport::runtime {

// A message, where there is one, is printed when the error reaches the C API. Give one when the
// program would have worked under CUDA, so that the code alone cannot explain the failure.
class Error : public std::runtime_error {
public:
  explicit Error(cudaError_t code, const std::string& message = "")
      : std::runtime_error(message), code_(code) {}
  cudaError_t code() const { return code_; }

private:
  cudaError_t code_;
};

inline void require(bool holds, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!holds) throw Error(otherwise);
}

// Writes "cuport: <message>" to standard error.
void report(const std::string& message);

// For a fault that no call can return, and that must not be outlived. Ends the process with status
// 1 and runs no handlers, since kernels may still be running.
[[noreturn]] void stop_program(const std::string& cause);

// Makes the process end with status 1 where it would have ended with 0.
void fail_at_exit();

} // namespace cuport::runtime
