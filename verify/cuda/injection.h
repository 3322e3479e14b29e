// Gets a library of ours into a program that nvcc has built, without changing the program.
//
// NVIDIA's driver loads the library that CUDA_INJECTION64_PATH names as it starts up, and calls its
// InitializeInjection. The library then follows the program through CUPTI. It is preloaded too, so
// that it can stand in front of the libraries' routines. This side, which starts the program, needs
// no CUDA Toolkit.
#pragma once

#include "support/process.h"

#include <optional>

namespace cuport::cuda {

// Names the CUPTI library for the injected one. A user may set it too.
constexpr const char* kCuptiVariable = "CUPORT_CUPTI_LIBRARY";

// Why real CUDA cannot be the reference on this machine, or nothing if it seems that it can.
// The driver is tried in a child process, and never loaded into this one.
std::optional<std::string> why_unavailable();

// `library` is a path from the toolkit's libexec/cuport/. Both throw std::runtime_error if
// cuport was built without it, or CUPTI cannot be found.
support::Command with_injection(support::Command command, const std::string& library);
support::Command with_recorder(support::Command command);

} // namespace cuport::cuda
