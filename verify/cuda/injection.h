// Gets a library of ours into a program that nvcc has built, without changing the program.
//
// NVIDIA's driver loads the library that CUDA_INJECTION64_PATH names as it starts up, and calls its
// InitializeInjection. The library then follows the program through CUPTI. This side, which starts
// the program, needs no CUDA Toolkit.
#pragma once

#include "support/process.h"

#include <optional>

namespace cuport::cuda {

// Why real CUDA cannot be the reference on this machine, or nothing if it seems that it can.
std::optional<std::string> why_unavailable();

// `library` is a file's name in the toolkit's libexec/cuport/. Both throw std::runtime_error if
// cuport was built without it.
support::Command with_injection(support::Command command, const std::string& library);
support::Command with_recorder(support::Command command);

} // namespace cuport::cuda
